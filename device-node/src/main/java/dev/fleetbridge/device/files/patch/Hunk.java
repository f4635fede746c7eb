package dev.fleetbridge.device.files.patch;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of changed lines.
 *
 * @param oldStart the line that its header names, from 1, or null if it names none
 * @param anchor the text after the {@code @@}, which may tell equal places apart
 * @param lines each with its leading space, {@code -} or {@code +}
 * @param finalNewline what it says of the file's last newline, or null if it says nothing
 */
record Hunk(
    @Nullable Integer oldStart,
    String anchor,
    List<String> lines,
    @Nullable Boolean finalNewline,
    boolean atEnd) {

  /** The lines that it expects to find, each with a newline. */
  String oldText() {
    return lines.stream()
        .filter(line -> line.charAt(0) != '+')
        .map(line -> textOf(line) + "\n")
        .collect(joining());
  }

  /** A diff of a CRLF file carries the CRs, but the file decides its own line endings. */
  static String textOf(String line) {
    return line.substring(1, line.length() - (line.endsWith("\r") ? 1 : 0));
  }
}
