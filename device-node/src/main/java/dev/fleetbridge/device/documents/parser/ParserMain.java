package dev.fleetbridge.device.documents.parser;

import dev.fleetbridge.device.documents.formats.Source;
import dev.fleetbridge.protocol.Refusal;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/**
 * The parser process. Its main thread only listens, so it notices the end of its input, and ends
 * the process, even while a library hangs. The input ends when the device does, however it dies.
 */
public final class ParserMain {
  /** Enough for a formula at the end of a chain of tens of thousands. */
  private static final long STACK_BYTES = 64L << 20;

  private ParserMain() {}

  public static void main(String[] arguments) {
    var pipe =
        new Pipe(System.in, new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
    System.setOut(System.err);
    Executor work =
        Executors.newSingleThreadExecutor(
            Thread.ofPlatform()
                .stackSize(STACK_BYTES)
                .uncaughtExceptionHandler((_, _) -> Runtime.getRuntime().halt(1))
                .factory());
    try {
      while (true) {
        Task task = pipe.receiveTask();
        var sources = new ArrayList<Source>();
        for (String path : task.inputs()) {
          sources.add(new Source(path, pipe.receiveInput(), task.policy()));
        }
        work.execute(() -> answer(task, sources, pipe));
      }
    } catch (IOException deviceGone) {
      // There is nobody left to tell.
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }

  private static void answer(Task task, List<Source> sources, Pipe pipe) {
    try {
      try {
        pipe.send(Operations.perform(task, sources));
      } catch (Refusal refusal) {
        pipe.send(refusal.problem());
      }
    } catch (IOException deviceGone) {
      throw new UncheckedIOException(deviceGone);
    }
  }
}
