package dev.fleetbridge.runtime.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.shape.Shape;
import dev.fleetbridge.protocol.shape.Shapes;
import java.util.regex.Pattern;

/** Writes a config file in which every key is explained, and commented out unless it is set. */
public final class ConfigTemplate {
  private static final int WIDTH = 98;
  private static final Pattern NOT_PLAIN = Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}]");

  private ConfigTemplate() {}

  public static String render(Class<?> type, String title, JsonNode values) {
    var text =
        new StringBuilder("# " + title + "\n# A key that is commented out has the value shown.\n");
    section(Shapes.of(type), values, "", true, text);
    return text.toString();
  }

  private static void section(
      Shape.Fields fields, JsonNode values, String indent, boolean live, StringBuilder text) {
    for (Shape.Field field : fields.byName().values()) {
      JsonNode value = values.path(field.name());
      text.append(indent.isEmpty() ? "\n" : "");
      comment(field, indent, text);
      if (field.shape() instanceof Shape.Fields nested) {
        boolean present = live && (field.fallback() != null || value.isObject());
        text.append(indent).append(present ? "" : "# ").append(field.name()).append(":\n");
        section(nested, value, indent + "  ", present, text);
      } else {

        Object fallback = Shapes.fallbackOf(field);
        String shown =
            value.isMissingNode()
                ? (fallback == null ? "" : " " + Json.tree(fallback))
                : " " + yaml(value);
        text.append(indent)
            .append(value.isMissingNode() ? "# " : "")
            .append(field.name())
            .append(':')
            .append(shown)
            .append('\n');
      }
    }
  }

  private static void comment(Shape.Field field, String indent, StringBuilder text) {
    String doc =
        field.doc()
            + (field.shape() instanceof Shape.Choice(var constants)
                ? " One of: " + String.join(", ", constants.keySet()) + "."
                : "");
    if (doc.isBlank()) {
      return;
    }
    var line = new StringBuilder(indent + "##");
    for (String word : doc.strip().split(" ", -1)) {
      if (line.length() + word.length() > WIDTH) {
        text.append(line).append('\n');
        line = new StringBuilder(indent + "##");
      }
      line.append(' ').append(word);
    }
    text.append(line).append('\n');
  }

  /** JSON is YAML too, once the characters that YAML forbids or takes for line ends are escaped. */
  static String yaml(JsonNode value) {
    return NOT_PLAIN
        .matcher(value.toString())
        .replaceAll(found -> "\\\\U%08x".formatted(found.group().codePointAt(0)));
  }
}
