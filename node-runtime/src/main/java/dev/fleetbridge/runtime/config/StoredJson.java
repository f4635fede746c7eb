package dev.fleetbridge.runtime.config;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.shape.Shapes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A record kept in a private JSON file, under a format version. */
public final class StoredJson {
  private static final String VERSION_KEY = "format";
  private static final int VERSION = 1;

  private StoredJson() {}

  public static void write(Path file, Record value) throws IOException {
    ObjectNode json = Json.object().put(VERSION_KEY, VERSION).setAll((ObjectNode) Json.tree(value));
    PrivateFiles.write(file, Json.bytes(json));
  }

  public static <T> T read(Path file, Class<T> type) throws IOException {
    try {
      if (Json.parse(Files.readAllBytes(file)) instanceof ObjectNode json
          && json.path(VERSION_KEY).asInt() == VERSION) {
        return Shapes.read(type, json.without(VERSION_KEY));
      }
    } catch (Refusal damaged) {
      throw unreadable(file);
    }
    throw unreadable(file);
  }

  private static Refusal unreadable(Path file) {
    return new Refusal(
        ErrorCode.INVALID_CONFIG,
        file + " is damaged, or a newer Fleetbridge wrote it.",
        "Restore it from a backup, or upgrade Fleetbridge.");
  }
}
