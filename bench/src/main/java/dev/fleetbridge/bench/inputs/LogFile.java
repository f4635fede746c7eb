package dev.fleetbridge.bench.inputs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.bench.client.Check;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * A large log with lines of uneven length.
 *
 * @param tail its last lines, which occur nowhere else in it
 * @param beforeTail the line before those
 */
public record LogFile(Path path, String tail, String beforeTail) {
  public static final int TAIL_LINES = 100;

  public static LogFile write(Path path, int megabytes, Texts texts) throws IOException {
    byte[] block = texts.ofSize(1 << 20).getBytes(UTF_8);
    List<String> ending = texts.ofSize(1 << 14).lines().limit(TAIL_LINES + 1).toList();
    try (var out = new FileOutputStream(path.toFile())) {
      for (int i = 0; i < megabytes; i++) {
        out.write(block);
      }
      out.write((String.join("\n", ending) + "\n").getBytes(UTF_8));
      // Or the kernel would be writing it out during the rounds.
      out.getFD().sync();
    }
    return new LogFile(
        path, String.join("\n", ending.subList(1, ending.size())), ending.getFirst());
  }

  /** For a server that is asked for one line more, and may or may not give it. */
  public Check holdsTail() {
    return Check.contains(tail);
  }

  public Check isTail() {
    return Check.contains(tail).and(Check.lacks(beforeTail));
  }
}
