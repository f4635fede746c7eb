package dev.fleetbridge.device.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The process that {@link CrashTest} kills. It prints each generation that it was told is done. */
final class EndlessWriter {
  static final int BLOCK = 200_000;

  private EndlessWriter() {}

  static String content(int generation) {
    return "%09d\n".formatted(generation).repeat(BLOCK / 10);
  }

  /** Takes the base folder and the first generation. */
  public static void main(String[] arguments) throws IOException {
    var files = new FileDevice(Path.of(arguments[0]));
    for (int generation = Integer.parseInt(arguments[1]); ; generation++) {
      String content = content(generation);
      var operations =
          List.of(
              Map.of("op", "update", "path", "a", "content", content),
              Map.of(
                  "op",
                  "rename",
                  "path",
                  "token" + (generation - 1),
                  "rename_to",
                  "token" + generation),
              Map.of("op", "delete", "path", "b"),
              Map.of("op", "create", "path", "b", "content", content));
      files.call("apply_patch", "operations", operations).text();
      System.out.println(generation);
      files.write("whole", content, "rewrite").text();
      files.write("log", content, "append").text();
      boolean isHere = Files.exists(files.root.resolve("tree"));
      files.move(isHere ? "tree" : "usb/tree", isHere ? "usb/tree" : "tree").text();
    }
  }
}
