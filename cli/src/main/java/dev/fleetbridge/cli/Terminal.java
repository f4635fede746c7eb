package dev.fleetbridge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.runtime.control.ControlAnswer;
import java.io.PrintStream;

/** Where commands print. */
public final class Terminal {
  private Terminal() {}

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
    print(System.out, text);
  }

  public static void guide(String text) {
    print(System.err, text);
  }

  private static void print(PrintStream stream, String text) {
    stream.writeBytes((text.endsWith("\n") ? text : text.concat("\n")).getBytes(UTF_8));
    stream.flush();
  }
}
