package dev.fleetbridge.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.protocol.Visible;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One line that is drawn over itself, and wiped at the end. */
final class ProgressBar implements AutoCloseable {
  private static final int WIDTH = 30;
  private static final int MAX_WORDS_CHARS = 40;
  private static final Pattern PERCENT = Pattern.compile("(100|\\d\\d?)%");

  private final PrintStream screen;
  private int drawn;

  /** Off a terminal it draws nothing. */
  static ProgressBar onTerminal() {
    return new ProgressBar(
        Terminal.isInteractive()
            ? System.err
            : new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
  }

  private ProgressBar(PrintStream screen) {
    this.screen = screen;
  }

  /** Draws a progress message that starts with a percentage. */
  void show(String message) {
    Matcher percent = PERCENT.matcher(message);
    if (percent.lookingAt()) {
      int filled = Integer.parseInt(percent.group(1)) * WIDTH / 100;
      String words =
          Visible.escape(message.substring(0, Math.min(message.length(), MAX_WORDS_CHARS)));
      draw("[" + "#".repeat(filled) + "-".repeat(WIDTH - filled) + "] " + words);
    }
  }

  private void draw(String line) {
    screen.print("\r" + line + " ".repeat(Math.max(0, drawn - line.length())));
    screen.flush();
    drawn = line.length();
  }

  @Override
  public void close() {
    if (drawn > 0) {
      draw("");
      draw("");
    }
  }
}
