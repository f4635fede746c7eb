package dev.fleetbridge.device.transfer;

import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.WhenStopped;
import dev.fleetbridge.device.calls.Capability;
import dev.fleetbridge.device.calls.CopySteps;
import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.files.FileWorkers;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.CopyStep;
import dev.fleetbridge.protocol.link.Piece;
import dev.fleetbridge.protocol.tools.fleet.CopyEnd;
import dev.fleetbridge.protocol.tools.fleet.CopyFile;
import dev.fleetbridge.protocol.tools.fleet.SendCopy;
import dev.fleetbridge.runtime.Pools;
import dev.fleetbridge.runtime.link.Pieces;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import org.apache.pekko.actor.typed.javadsl.ActorContext;

/** The copies that a device is sending or receiving. They outlive the link. */
public final class Transfers implements Capability<CopyEnd>, CopySteps {
  static final int MAX_OPEN = 16;

  /** So that one token cannot take every place. */
  static final int MAX_OPEN_PER_CALLER = 12;

  private final Roots roots;
  private final Landing landing;
  private final Duration idleLimit;
  private final boolean writable;
  private final Semaphore listingBytes = new Semaphore(Allowance.SHARED_BYTES);
  private final Map<String, Transfer> open = new ConcurrentHashMap<>();
  private final ExecutorService threads = Pools.bounded("copy", MAX_OPEN, 2 * MAX_OPEN);

  public static Transfers start(
      ActorContext<Void> guardian, DeviceSettings settings, Roots roots, FileWorkers files) {
    return start(guardian, settings, roots, files, Pieces.IDLE_LIMIT);
  }

  static Transfers start(
      ActorContext<Void> guardian,
      DeviceSettings settings,
      Roots roots,
      FileWorkers files,
      Duration idleLimit) {
    var transfers = new Transfers(settings, roots, files, idleLimit);
    WhenStopped.run(guardian, "transfers", transfers::endAll);
    return transfers;
  }

  private Transfers(DeviceSettings settings, Roots roots, FileWorkers files, Duration idleLimit) {
    this.roots = roots;
    this.idleLimit = idleLimit;
    landing = new Landing(settings, roots, files.changes(), files.trash());
    writable = !settings.policy().filesystem().writableRoots().isEmpty();
    if (writable) {
      threads.execute(landing::sweep);
    }
  }

  private void endAll() {
    var stopping =
        new Problem(ErrorCode.DEVICE_OFFLINE, "The device is stopping.", "Copy again later.");
    open.values().forEach(transfer -> transfer.end(stopping));
    threads.shutdown();
  }

  @Override
  public Class<CopyEnd> tools() {
    return CopyEnd.class;
  }

  @Override
  public boolean offers(Class<? extends CopyEnd> tool) {
    return writable || tool.equals(SendCopy.class);
  }

  @Override
  public synchronized void submit(CopyEnd call, Job job) {
    long own = open.values().stream().filter(other -> other.belongsTo(job.caller())).count();
    if (open.size() >= MAX_OPEN || own >= MAX_OPEN_PER_CALLER) {
      throw new Refusal(
          ErrorCode.BUSY,
          "The device has too many copies under way, so nothing was copied.",
          "Wait for one to finish, or copy a whole folder in one call.");
    }
    var allowance = new Allowance(listingBytes);
    Transfer.Side side =
        switch (call) {
          case SendCopy send -> new Sender(roots, send, job, allowance);
          case CopyFile copy -> new Receiver(roots, landing, copy, job, allowance);
        };
    var transfer = new Transfer(side, job, idleLimit);
    open.put(job.id(), transfer);
    threads.execute(
        () ->
            job.runWithin(
                () ->
                    transfer.run(
                        () -> {
                          open.remove(job.id());
                          allowance.release();
                        })));
  }

  @Override
  public List<Risk> risksOf(CopyEnd call) throws IOException {
    return call instanceof CopyFile copy ? landing.risksOf(copy) : List.of();
  }

  @Override
  public CompletableFuture<Piece> take(String caller, CopyStep step) {
    Transfer transfer = open.get(step.getCopyId());
    return transfer != null && transfer.belongsTo(caller)
        ? transfer.take(step)
        : CompletableFuture.failedFuture(Transfer.gone());
  }
}
