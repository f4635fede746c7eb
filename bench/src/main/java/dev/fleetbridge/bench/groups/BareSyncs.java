package dev.fleetbridge.bench.groups;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.fleetbridge.bench.inputs.Texts;
import dev.fleetbridge.bench.measuring.Row;
import dev.fleetbridge.bench.measuring.Sample;
import dev.fleetbridge.bench.measuring.Table;
import dev.fleetbridge.bench.measuring.Unit;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;

/** What durability costs on this disk, with no server at all. Neither peer pays it. */
final class BareSyncs {
  private BareSyncs() {}

  static void measure(Path folder, Duration time, Table table) throws Exception {
    Sample one = Sample.of(() -> save(folder, false), time);
    table.add(Row.note("Bare 4 KiB write and fsync", Unit.MILLIS.format(one.medianMillis())));
    Sample two = Sample.of(() -> save(folder, true), time);
    table.add(
        Row.note(
            "Bare write, fsync, rename, folder fsync", Unit.MILLIS.format(two.medianMillis())));
  }

  private static long save(Path folder, boolean replace) throws IOException {
    Path draft = folder.resolve("draft");
    Files.deleteIfExists(draft);
    long start = System.nanoTime();
    try (var file = FileChannel.open(draft, CREATE, WRITE)) {
      file.write(ByteBuffer.allocate(Texts.SMALL_BYTES));
      file.force(true);
    }
    if (replace) {
      Files.move(draft, folder.resolve("saved"), StandardCopyOption.ATOMIC_MOVE);
      try (var names = FileChannel.open(folder, READ)) {
        names.force(true);
      }
    }
    return System.nanoTime() - start;
  }
}
