package dev.fleetbridge.bench.inputs;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Check;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/** Writes and edits of 4 KiB files. Each one differs from the last and is checked on disk. */
public record Changes(Path folder, String text) {
  /** One server's way to ask for a write. */
  @FunctionalInterface
  public interface Write {
    Call call(Path file, String content, Check check);
  }

  /** One server's way to ask for an edit. */
  @FunctionalInterface
  public interface Edit {
    Call call(Path file, String from, String to, Check check);
  }

  public static Call rewrite(Path file, String content, Check check) {
    return new Call("write_file", check, "path", file, "content", content, "mode", "rewrite");
  }

  public static Call editBlock(Path file, String from, String to, Check check) {
    return new Call("edit_block", check, "path", file, "old_string", from, "new_string", to);
  }

  public Supplier<Call> writes(Write write) throws IOException {
    Path file = newFile();
    return Texts.numbered(
        n -> write.call(file, version(n + 1), Check.fileHolds(file, version(n + 1))));
  }

  public Supplier<Call> edits(Edit edit) throws IOException {
    Path file = newFile();
    return Texts.numbered(
        n -> edit.call(file, mark(n), mark(n + 1), Check.fileHolds(file, version(n + 1))));
  }

  private Path newFile() throws IOException {
    return Files.writeString(Files.createTempFile(folder, "changed-", ".txt"), version(0));
  }

  private String version(int number) {
    int middle = text.length() / 2;
    return text.substring(0, middle)
        + mark(number)
        + text.substring(middle + mark(number).length());
  }

  private static String mark(int number) {
    return "revision " + (100_000_000 + number);
  }
}
