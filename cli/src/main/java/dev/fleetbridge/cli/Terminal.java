package dev.fleetbridge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.runtime.control.ControlAnswer;
import java.io.Console;
import java.io.PrintStream;
import java.util.Optional;
import java.util.function.Consumer;

/** Where commands print. */
public final class Terminal {
  private static volatile Consumer<byte[]> log = _ -> {};

  private Terminal() {}

  public static void copyGuidanceTo(Consumer<byte[]> copy) {
    log = copy;
  }

  /** Whether a person types the input and sees the output. */
  public static boolean isInteractive() {
    return Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();
  }

  /** Prints an answer, and returns the exit code that goes with it. */
  public static int show(ControlAnswer answer) {
    if (!answer.data().isEmpty()) {
      data(answer.data());
    }
    if (!answer.guidance().isEmpty()) {
      guide(answer.guidance());
    }
    return answer.ok() ? 0 : 1;
  }

  public static void data(String text) {
    print(System.out, line(text));
  }

  public static void guide(String text) {
    log.accept(line(text));
    print(System.err, line(text));
  }

  /** The secret follows the text, and is left out of the log. */
  public static void guide(String text, String secret) {
    log.accept(line(text));
    print(System.err, line(text + "\n" + secret));
  }

  private static byte[] line(String text) {
    return (text.endsWith("\n") ? text : text.concat("\n")).getBytes(UTF_8);
  }

  private static void print(PrintStream stream, byte[] line) {
    stream.writeBytes(line);
    stream.flush();
  }
}
