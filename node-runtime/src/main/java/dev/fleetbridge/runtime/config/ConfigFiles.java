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
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads a YAML config file into its record, reporting every fault at once. */
public final class ConfigFiles {
  static final ObjectMapper YAML =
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
      refuseWhatWouldBeMisread(file);
      if (keys.isMissingNode() || keys.isNull()) {
        return Json.object();
      }
      if (keys instanceof ObjectNode object) {
        return object;
      }
      throw new Refusal(invalid(file, "It must hold `key: value` lines."));
    } catch (IOException | YAMLException e) {
      throw new Refusal(
          invalid(
              file,
              "It is not readable as YAML in UTF-8 or UTF-16. A value that starts with * needs quotes.\n"
                  + e.getMessage()));
    }
  }

  /** An unquoted glob such as *_key is an alias to YAML, and would silently become another rule. */
  private static void refuseWhatWouldBeMisread(Path file) throws IOException {
    try (var text = new UnicodeReader(Files.newInputStream(file))) {
      int documents = 0;
      for (Event event : new Yaml().parse(text)) {
        if ((event instanceof NodeEvent node && node.getAnchor() != null)
            || (event instanceof ScalarEvent scalar && scalar.getTag() != null)) {
          throw new Refusal(
              invalid(
                  file,
                  "Line %d has a value that starts with *, & or !. Put it in quotes."
                      .formatted(event.getStartMark().getLine() + 1)));
        }
        if (event.is(Event.ID.DocumentStart) && ++documents > 1) {
          throw new Refusal(invalid(file, "It holds a second YAML document, after a --- line."));
        }
      }
    }
  }

  /** A section to set keys in, whether the file left it out, left it empty or filled it. */
  public static ObjectNode section(ObjectNode keys, String name) {
    return keys.get(name) instanceof ObjectNode section ? section : keys.putObject(name);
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
