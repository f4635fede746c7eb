package dev.fleetbridge.device.documents.parser;

import dev.fleetbridge.device.files.journal.Content;
import dev.fleetbridge.policy.documents.DocumentPolicy;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The device's parser processes. Each starts when it is first needed and does one task at a time.
 */
public final class Parsers implements AutoCloseable {
  /** Two, so that a file that hangs one does not hold up every other call. */
  public static final int PROCESSES = 2;

  private final DocumentPolicy policy;
  private final Path scratch;
  private final Semaphore turns = new Semaphore(PROCESSES, true);
  private final Deque<ParserProcess> idle = new ArrayDeque<>();
  private final Set<ParserProcess> busy = new HashSet<>();
  private boolean closed;

  public Parsers(DocumentPolicy policy, Path scratch) {
    this.policy = policy;
    this.scratch = scratch;
  }

  /** Blocks until the task is done, has failed, or has run out of time. */
  public Answer run(Task task, List<Content> inputs, Consumer<Runnable> onCancel)
      throws IOException {
    turns.acquireUninterruptibly();
    try {
      ParserProcess parser = borrow();
      try {
        return parser.run(task, inputs, onCancel);
      } finally {
        giveBack(parser);
      }
    } finally {
      turns.release();
    }
  }

  public synchronized void endIdle() {
    idle.forEach(ParserProcess::end);
    idle.clear();
  }

  @Override
  public synchronized void close() {
    closed = true;
    busy.forEach(ParserProcess::end);
    endIdle();
  }

  private ParserProcess borrow() throws IOException {
    ParserProcess waiting = takeIdle();
    ParserProcess parser = waiting != null ? waiting : ParserProcess.start(policy, scratch);
    synchronized (this) {
      if (closed) {
        parser.end();
        throw new Refusal(
            ErrorCode.NOT_RUN, "The device is stopping.", "Call again when it is back.");
      }
      busy.add(parser);
    }
    return parser;
  }

  /** The one used last, whose code is the furthest compiled. */
  private synchronized @Nullable ParserProcess takeIdle() {
    idle.removeIf(parser -> !parser.isUsable());
    return idle.pollFirst();
  }

  private synchronized void giveBack(ParserProcess parser) {
    busy.remove(parser);
    idle.addFirst(parser);
  }
}
