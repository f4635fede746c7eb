package dev.fleetbridge.cli.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.shape.Shape;
import dev.fleetbridge.protocol.shape.Shapes;
import java.util.List;
import java.util.Map;

/** A dotted key of a config file, and the shape of what it holds. */
record Key(List<String> path, Shape shape) {
  static Key of(Class<?> config, String dotted) {
    List<String> path = dotted.isEmpty() ? List.of() : List.of(dotted.split("\\.", -1));
    Shape shape = Shapes.of(config);
    for (String name : path) {
      shape = inside(shape, name, dotted);
    }
    return new Key(path, shape);
  }

  private static Shape inside(Shape shape, String name, String dotted) {
    if (shape instanceof Shape.MapOf(Shape value)) {
      return value;
    }
    Map<String, Shape.Field> fields =
        shape instanceof Shape.Fields record ? record.byName() : Map.of();
    Shape.Field field = fields.get(name);
    if (field == null) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "There is no key " + Names.quote(dotted) + "." + Names.suggest(name, fields.keySet()),
          fields.isEmpty()
              ? "Leave out the last part."
              : "At "
                  + Names.quote(name)
                  + " it can be: "
                  + String.join(", ", fields.keySet())
                  + ". Add --gateway for a key of gateway.yaml.");
    }
    return field.shape();
  }

  JsonNode in(JsonNode keys) {
    JsonNode value = keys;
    for (String name : path) {
      value = value.path(name);
    }
    return value;
  }

  /** Words from a shell as this key's value. A list takes a word for each item, or JSON. */
  JsonNode parse(List<String> words) {
    if (shape instanceof Shape.ListOf list
        && !(words.size() == 1 && parse(list, words.getFirst()).isArray())) {
      return Json.tree(words.stream().map(word -> parse(list.item(), word)).toList());
    }
    if (words.size() != 1) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          Names.quote(String.join(".", path)) + " takes one value.",
          "Put it in quotes if it has spaces.");
    }
    return parse(shape, words.getFirst());
  }

  /** What is not JSON stays text, which the check of the whole file then judges. */
  private static JsonNode parse(Shape shape, String word) {
    try {
      return shape instanceof Shape.Text || word.isBlank() ? new TextNode(word) : Json.parse(word);
    } catch (Refusal notJson) {
      return new TextNode(word);
    }
  }
}
