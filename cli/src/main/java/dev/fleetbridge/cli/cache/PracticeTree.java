package dev.fleetbridge.cli.cache;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;

/**
 * Files for the rehearsal to search. The cache then holds the profile of a long search, so a
 * device's first ones are compiled at once instead of being watched for a while.
 */
final class PracticeTree {
  /** Hidden, so that it is not indexed and each search reads all of it. */
  static final String UNINDEXED = ".tree";

  static final String INDEXED = "tree";

  static final String RARE_TEXT = "rarelyWritten";

  private static final int FILES = 2000;
  private static final String LINE = "    return written.rarely(value, 42); // And so on.\n";

  private PracticeTree() {}

  static void plantIn(Path root) throws IOException {
    plant(root.resolve(UNINDEXED));
    plant(root.resolve(INDEXED));
  }

  private static void plant(Path tree) throws IOException {
    var random = new Random(1);
    for (int i = 0; i < FILES; i++) {
      Path folder = tree.resolve("part" + i / 100).resolve("p" + (i % 100 < 40 ? 0 : i / 5));
      String text = LINE.repeat(i % 500 == 0 ? 8000 : random.nextInt(200));
      String ending = i % 250 == 0 ? "é " + RARE_TEXT : "";
      Files.writeString(
          Files.createDirectories(folder).resolve("File" + i + ".java"), text + ending);
    }
  }
}
