package dev.fleetbridge.runtime.audit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Reads a log from its end, across rotated files, touching only as much as it returns. */
public final class AuditReader {
  private static final int BLOCK_BYTES = 256 * 1024;

  private AuditReader() {}

  /** The newest records that pass the filter, oldest first. Half-written lines are passed over. */
  public static List<JsonNode> newest(
      Path folder, String name, int limit, Predicate<JsonNode> filter) throws IOException {
    var found = new ArrayList<JsonNode>();
    for (int age = 0; found.size() < limit; age++) {
      Path file = AuditFile.pathOf(folder, name, age);
      if (Files.exists(file)) {
        readBackwards(
            file,
            line -> {
              parse(line).filter(filter).ifPresent(found::add);
              return found.size() < limit;
            });
      } else if (age > 0) {
        break;
      }
    }
    return found.reversed();
  }

  private static void readBackwards(Path path, Predicate<byte[]> wantsMore) throws IOException {
    try (var file = new RandomAccessFile(path.toFile(), "r")) {
      byte[] lineEnd = new byte[0];
      for (long end = file.length(); end > 0; end -= BLOCK_BYTES) {
        int size = (int) Math.min(BLOCK_BYTES, end);
        byte[] block = new byte[size + lineEnd.length];
        file.seek(end - size);
        file.readFully(block, 0, size);
        System.arraycopy(lineEnd, 0, block, size, lineEnd.length);
        int stop = block.length;
        for (int i = size - 1; i >= 0; i--) {
          if (block[i] == '\n') {
            if (!wantsMore.test(Arrays.copyOfRange(block, i + 1, stop))) {
              return;
            }
            stop = i;
          }
        }
        lineEnd = Arrays.copyOf(block, stop);
      }
      var _ = wantsMore.test(lineEnd);
    }
  }

  static Optional<JsonNode> parse(byte[] line) {
    try {
      return Optional.of(Json.parse(line)).filter(JsonNode::isObject);
    } catch (Refusal torn) {
      return Optional.empty();
    }
  }
}
