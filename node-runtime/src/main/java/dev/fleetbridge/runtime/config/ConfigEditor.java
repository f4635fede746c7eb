package dev.fleetbridge.runtime.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.shape.Shapes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Changes keys of a YAML config file and leaves the rest of its text, comments included, as it is.
 * The file is replaced whole, and only if the result is valid and says exactly what was asked.
 *
 * @param type the record that the file must bind to
 * @param title heads the file, with every key explained, if there is none yet
 */
public record ConfigEditor(Path file, Class<?> type, String title) {
  public void set(List<String> key, JsonNode value) throws IOException {
    edit(Map.of(key, value));
  }

  public void remove(List<String> key) throws IOException {
    set(key, MissingNode.getInstance());
  }

  /** Makes all the changes or none. A missing node removes its key. */
  public void edit(Map<List<String>, JsonNode> changes) throws IOException {
    Path lock = file.resolveSibling("run").resolve(file.getFileName() + ".edit");
    if (Files.notExists(file)) {
      PrivateFiles.createFolder(requireNonNull(file.getParent()));
    }
    PrivateFiles.locked(lock, () -> rewrite(changes));
  }

  private void rewrite(Map<List<String>, JsonNode> changes) throws IOException {
    boolean exists = Files.exists(file);
    ObjectNode keys = ConfigFiles.parse(file);
    String saved = exists ? read() : ConfigTemplate.render(type, title, keys);
    String text = saved.replace("\r\n", "\n");
    for (var change : changes.entrySet()) {
      apply(keys, change.getKey(), change.getValue());
      text = new YamlText(text).with(change.getKey(), keys);
    }
    Shapes.read(
        type,
        keys,
        "key",
        faults -> new Problem(ErrorCode.INVALID_CONFIG, faults, "Nothing was changed."));
    if (!YamlText.says(text, keys)) {
      throw new Refusal(
          ErrorCode.INVALID_CONFIG,
          file + " is laid out in a way that cannot be changed safely, so nothing was changed.",
          "Make the change in an editor.");
    }
    PrivateFiles.replace(
        exists ? file.toRealPath() : file,
        (saved.contains("\r\n") ? text.replace("\n", "\r\n") : text).getBytes(UTF_8));
  }

  private String read() throws IOException {
    try (var text = new UnicodeReader(Files.newInputStream(file))) {
      return text.readAllAsString();
    }
  }

  private static void apply(ObjectNode keys, List<String> key, JsonNode value) {
    ObjectNode section = keys;
    for (String name : key.subList(0, key.size() - 1)) {
      if (section.get(name) instanceof ObjectNode inner) {
        section = inner;
      } else if (value.isMissingNode()) {
        return;
      } else {
        section = section.putObject(name);
      }
    }
    if (value.isMissingNode()) {
      section.remove(key.getLast());
    } else {
      section.set(key.getLast(), value);
    }
  }
}
