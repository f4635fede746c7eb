package dev.fleetbridge.runtime.config;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.shape.Shapes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads a YAML config file into its record, reporting every fault at once. */
public final class ConfigFiles {
  private static final ObjectMapper YAML =
      new ObjectMapper(
          YAMLFactory.builder()
              .enable(YAMLParser.Feature.PARSE_BOOLEAN_LIKE_WORDS_AS_STRINGS)
              .enable(YAMLParser.Feature.EMPTY_STRING_AS_NULL)
              .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
              .build());

  private ConfigFiles() {}

  public static <T> T load(Path file, Class<T> type) {
    return bind(file, parse(file), type);
  }

  /** The file's keys. A file that is missing or empty has none, so every default holds. */
  public static ObjectNode parse(Path file) {
    if (Files.notExists(file)) {
      return Json.object();
    }
    try (var text = new UnicodeReader(Files.newInputStream(file))) {
      JsonNode keys = YAML.readTree(text);
      if (keys.isMissingNode() || keys.isNull()) {
        return Json.object();
      }
      if (keys instanceof ObjectNode object) {
        return object;
      }
      throw new Refusal(invalid(file, "It must hold `key: value` lines."));
    } catch (IOException e) {
      throw new Refusal(
          invalid(file, "It is not readable as YAML in UTF-8 or UTF-16: " + e.getMessage()));
    }
  }

  public static <T> T bind(Path file, JsonNode keys, Class<T> type) {
    return Shapes.read(type, keys, "key", faults -> invalid(file, faults));
  }

  private static Problem invalid(Path file, String faults) {
    return new Problem(
        ErrorCode.INVALID_CONFIG,
        file + " is not valid.\n" + faults,
        "Correct the file and start again.");
  }
}
