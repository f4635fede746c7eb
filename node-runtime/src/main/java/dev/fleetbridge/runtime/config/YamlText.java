package dev.fleetbridge.runtime.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Json;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** The text of a YAML file with LF line ends, in which one entry at a time is written anew. */
final class YamlText {
  private static final Pattern PLAIN_KEY = Pattern.compile("[A-Za-z_][\\w.-]*");

  private final String text;

  YamlText(String text) {
    this.text = text.isEmpty() || text.endsWith("\n") ? text : text + "\n";
  }

  /** Whether the text reads as these keys. A section with nothing in it counts as absent. */
  static boolean says(String text, JsonNode keys) {
    try {
      return pruned(ConfigFiles.YAML.readTree(text))
          .equals(pruned(ConfigFiles.YAML.readTree(ConfigTemplate.yaml(keys))));
    } catch (IOException broken) {
      return false;
    }
  }

  /** The text in which the entry at that path is as it is in the keys. */
  String with(List<String> path, ObjectNode keys) {
    Node top = new Yaml().compose(new StringReader(text));
    if (top instanceof MappingNode mapping && !isBlock(mapping)) {
      return splice(at(top.getStartMark()), end(top), ConfigTemplate.yaml(keys));
    }
    return top instanceof MappingNode mapping
        ? within(mapping, 0, path, keys)
        : added(0, text.length(), 0, path.getFirst(), keys);
  }

  private String within(MappingNode mapping, int from, List<String> path, JsonNode keys) {
    String name = path.getFirst();
    for (NodeTuple entry : mapping.getValue()) {
      if (entry.getKeyNode() instanceof ScalarNode key && key.getValue().equals(name)) {
        return changed(entry, path, keys.path(name));
      }
    }
    return added(from, nextLine(end(mapping)), mapping.getStartMark().getColumn(), name, keys);
  }

  private String changed(NodeTuple entry, List<String> path, JsonNode value) {
    int start = at(entry.getKeyNode().getStartMark());
    int column = entry.getKeyNode().getStartMark().getColumn();
    Node old = entry.getValueNode();
    List<String> rest = path.subList(1, path.size());
    if (!rest.isEmpty() && old instanceof MappingNode inner && isBlock(inner)) {
      return within(inner, nextLine(start), rest, value);
    }
    if (!rest.isEmpty() && at(old.getStartMark()) == at(old.getEndMark())) {
      return added(nextLine(start), nextLine(start), column + 2, rest.getFirst(), value);
    }
    return value.isMissingNode()
        ? splice(start - column, nextLine(end(old)), "")
        : splice(start, end(old), entry(path.getFirst(), value, column));
  }

  /** A new entry goes below the line that shows it commented out, if its section has one. */
  private String added(int from, int otherwise, int column, String name, JsonNode keys) {
    if (!keys.has(name)) {
      return text;
    }
    String indent = " ".repeat(column);
    Matcher shown =
        Pattern.compile("(?m)^" + indent + "# " + Pattern.quote(name) + ":.*\n").matcher(text);
    Matcher outside =
        Pattern.compile("(?m)^ {0," + Math.max(0, column - 1) + "}[^\\s#]").matcher(text);
    int sectionEnd = column > 0 && outside.find(from) ? outside.start() : text.length();
    int at = shown.find(from) && shown.start() < sectionEnd ? shown.end() : otherwise;
    return splice(at, at, indent + entry(name, keys.path(name), column) + "\n");
  }

  private static String entry(String name, JsonNode value, int column) {
    String key = PLAIN_KEY.matcher(name).matches() ? name : ConfigTemplate.yaml(Json.tree(name));
    if (!value.isObject() || value.isEmpty()) {
      return key + ": " + ConfigTemplate.yaml(value);
    }
    var lines = new StringJoiner("\n" + " ".repeat(column + 2)).add(key + ":");
    value
        .properties()
        .forEach(inner -> lines.add(entry(inner.getKey(), inner.getValue(), column + 2)));
    return lines.toString();
  }

  /** The parser's own end of a block takes in the comments that follow it. */
  private int end(Node node) {
    if (node instanceof MappingNode mapping && isBlock(mapping)) {
      return end(mapping.getValue().getLast().getValueNode());
    }
    if (node instanceof SequenceNode list && list.getFlowStyle() == DumperOptions.FlowStyle.BLOCK) {
      return end(list.getValue().getLast());
    }
    return text.substring(0, at(node.getEndMark())).stripTrailing().length();
  }

  private static boolean isBlock(MappingNode mapping) {
    return mapping.getFlowStyle() == DumperOptions.FlowStyle.BLOCK;
  }

  private int at(Mark mark) {
    return text.offsetByCodePoints(0, mark.getIndex());
  }

  private int nextLine(int from) {
    return text.indexOf('\n', from) + 1;
  }

  private String splice(int start, int end, String replacement) {
    return text.substring(0, start) + replacement + text.substring(end);
  }

  private static JsonNode pruned(JsonNode node) {
    if (!node.isObject() && !node.isNull() && !node.isMissingNode()) {
      return node;
    }
    ObjectNode kept = Json.object();
    for (var entry : node.properties()) {
      JsonNode value = pruned(entry.getValue());
      if (!value.isObject() || !value.isEmpty()) {
        kept.set(entry.getKey(), value);
      }
    }
    return kept;
  }
}
