package dev.fleetbridge.cli.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Locale;
import java.util.function.Function;

/** Asks the person at the terminal. Input that ends early cancels everything. */
final class Questions {
  private final BufferedReader answers =
      new BufferedReader(new InputStreamReader(System.in, UTF_8));

  String text(String question, String usual) throws IOException {
    System.err.print(question + (usual.isEmpty() ? "" : " [" + usual + "]") + " ");
    System.err.flush();
    String line = answers.readLine();
    if (line == null) {
      throw new Refusal(
          ErrorCode.CANCELLED,
          "The input ended, so nothing was changed.",
          "Run `fleetbridge setup` in a terminal, or use `fleetbridge config set`.");
    }
    return line.isBlank() ? usual : line.strip();
  }

  /** Asks until the reader accepts an answer. */
  <T> T read(String question, String usual, Function<String, T> reader) throws IOException {
    while (true) {
      String answer = text(question, usual);
      try {
        return reader.apply(answer);
      } catch (Refusal wrong) {
        Terminal.guide(wrong.problem().message() + " " + wrong.problem().remedy());
      }
    }
  }

  boolean yes(String question, boolean usual) throws IOException {
    return read(
        question + " (y/n)",
        usual ? "y" : "n",
        answer ->
            switch (answer.toLowerCase(Locale.ROOT)) {
              case "y", "yes" -> true;
              case "n", "no" -> false;
              default ->
                  throw new Refusal(
                      ErrorCode.INVALID_ARGUMENT, "That is neither.", "Answer y or n.");
            });
  }
}
