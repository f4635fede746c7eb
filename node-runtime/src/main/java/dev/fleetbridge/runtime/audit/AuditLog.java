package dev.fleetbridge.runtime.audit;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.Pools;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A JSON-lines log that fails closed: a caller goes on only once its record is written. */
public final class AuditLog implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(AuditLog.class);

  static final int STRANGER_RECORDS_PER_MINUTE = 60;

  private final AtomicLong strangerMinute = new AtomicLong();
  private final AtomicLong strangerRecords = new AtomicLong();
  private final AuditFile file;
  private final ExecutorService syncer = Executors.newSingleThreadExecutor(Pools.daemons("audit"));
  private final Queue<Waiting> waiting = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean failing = new AtomicBoolean();

  private record Waiting(AuditRecord record, CompletableFuture<Void> durable) {}

  /** Opens {@code folder/name.jsonl}, and refuses at once if it cannot be written. */
  public AuditLog(
      Path folder, String name, long maxFileBytes, int keepFiles, Duration keepAtLeast) {
    file = new AuditFile(folder, name, maxFileBytes, keepFiles, keepAtLeast);
    try {
      file.append(new byte[0], true);
    } catch (IOException e) {
      throw failed(e);
    }
  }

  /** Hands the record to the OS, so that it outlives this process, or refuses. */
  public void append(AuditRecord record) {
    write(record, false);
  }

  /** Tries again if the last write failed. It may block. */
  public boolean isWritable() {
    try {
      if (failing.get()) {
        write(
            AuditRecord.event(
                "audit_resumed", null, "calls were refused while this log could not be written"),
            true);
      }
      return true;
    } catch (Refusal stillFailing) {
      return false;
    }
  }

  /** Records an event that has happened whether or not it can be written down. */
  public void note(AuditRecord record) {
    try {
      append(record);
    } catch (Refusal unwritten) {
      LOG.warn("Not audited: {}", record.event());
    }
  }

  /** Records what an unauthenticated peer did, but so rarely that none can rotate the log away. */
  public void noteStranger(AuditRecord record) {
    long minute = record.time().getEpochSecond() / 60;
    if (strangerMinute.getAndSet(minute) != minute) {
      strangerRecords.set(0);
    }
    if (strangerRecords.incrementAndGet() <= STRANGER_RECORDS_PER_MINUTE) {
      note(record);
    }
  }

  /** Completes once the record is on disk. Records that wait together share one sync. */
  public CompletionStage<Void> appendDurably(AuditRecord record) {
    var durable = new CompletableFuture<Void>();
    waiting.add(new Waiting(record, durable));
    syncer.execute(this::commitWaiting);
    return durable;
  }

  private void commitWaiting() {
    var group = new ArrayList<Waiting>();
    for (Waiting next = waiting.poll(); next != null; next = waiting.poll()) {
      group.add(next);
    }
    if (group.isEmpty()) {
      return;
    }
    try {
      for (int i = 0; i < group.size(); i++) {
        write(group.get(i).record(), i == 0);
      }
      file.sync();
    } catch (IOException | RuntimeException e) {
      RuntimeException failure = e instanceof IOException io ? failed(io) : (RuntimeException) e;
      group.forEach(entry -> entry.durable().completeExceptionally(failure));
      return;
    }
    group.forEach(entry -> entry.durable().complete(null));
  }

  private void write(AuditRecord record, boolean checkName) {
    byte[] json = Json.bytes(record);
    byte[] line = Arrays.copyOf(json, json.length + 1);
    line[json.length] = '\n';
    try {
      file.append(line, checkName);
      failing.set(false);
    } catch (IOException e) {
      throw failed(e);
    }
  }

  private Refusal failed(IOException cause) {
    if (!failing.getAndSet(true)) {
      LOG.error("Calls are refused until {} can be written: {}", file.path(), cause.toString());
    }
    return new Refusal(
        ErrorCode.AUDIT_FAILED,
        "The audit log %s cannot be written, so the call was refused (%s)."
            .formatted(file.path(), cause),
        "The owner must free disk space or repair that path. Calls then resume.");
  }

  @Override
  public void close() {
    syncer.close();
    file.close();
  }
}
