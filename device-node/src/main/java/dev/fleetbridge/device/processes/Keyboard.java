package dev.fleetbridge.device.processes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.device.sandbox.Confined;
import dev.fleetbridge.device.sandbox.spawn.Program;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;

/**
 * A session's input. It is written in order and off the actor, since a process need not read it.
 */
final class Keyboard {
  private static final String CTRL_C = "\u0003";
  private static final String CTRL_D = "\u0004";
  private static final int MAX_WAITING = 16;
  private static final int MAX_CHARS = 1024 * 1024;

  /** A terminal that collects lines drops the rest of a longer one without a word. */
  private static final int MAX_TERMINAL_LINE_BYTES = 4095;

  private final Execution execution;
  private final Executor threads;
  private final boolean terminal;
  private final Semaphore room = new Semaphore(MAX_WAITING);
  private CompletionStage<Confined> lastWrite;
  private boolean closed;

  Keyboard(Execution execution, Executor threads) {
    this.execution = execution;
    this.threads = threads;
    Program.Streams streams = execution.launch().program().streams();
    terminal = streams == Program.Streams.TERMINAL;
    closed = streams == Program.Streams.BATCH;
    lastWrite = execution.started();
  }

  static void checkSize(String input) {
    if (input.length() > MAX_CHARS) {
      throw tooLarge("Input has at most " + MAX_CHARS + " characters a call.");
    }
  }

  void type(String input, boolean newline) {
    boolean isKey = input.equals(CTRL_C) || input.equals(CTRL_D);
    if (!terminal && input.equals(CTRL_C)) {
      var _ = execution.started().thenAcceptAsync(command -> command.child().interrupt(), threads);
    } else if (closed) {
      throw new Refusal(
          ErrorCode.CONFLICT,
          "The session's input has ended.",
          "Start a new one with start_process.");
    } else if (!terminal && input.equals(CTRL_D)) {
      close();
    } else {
      write(newline && !isKey ? input + (terminal ? "\r" : "\n") : input);
    }
  }

  void close() {
    closed = true;
    then(OutputStream::close);
  }

  private void write(String text) {
    if (terminal
        && text.lines().anyMatch(line -> line.getBytes(UTF_8).length > MAX_TERMINAL_LINE_BYTES)) {
      throw tooLarge("A terminal takes lines of at most " + MAX_TERMINAL_LINE_BYTES + " bytes.");
    }
    if (!room.tryAcquire()) {
      throw new Refusal(
          ErrorCode.BUSY,
          "The process has not read its earlier input, so this was not sent.",
          "Wait for it, or end it with force_terminate.");
    }
    then(
        input -> {
          try {
            input.write(text.getBytes(UTF_8));
            input.flush();
          } finally {
            room.release();
          }
        });
  }

  private void then(Step step) {
    lastWrite =
        lastWrite.thenApplyAsync(
            command -> {
              try {

                step.take(command.child().input());
              } catch (IOException stoppedReading) {
                command.note("The process no longer reads its input.");
              }
              return command;
            },
            threads);
  }

  private static Refusal tooLarge(String message) {
    return new Refusal(
        ErrorCode.TOO_LARGE, message, "Write it to a file, and have the process read that.");
  }

  private interface Step {
    void take(OutputStream input) throws IOException;
  }
}
