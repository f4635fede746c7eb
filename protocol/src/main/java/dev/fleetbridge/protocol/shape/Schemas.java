package dev.fleetbridge.protocol.shape;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Json;
import java.util.stream.Stream;

/**
 * Writes a {@link Shape} as JSON Schema, in the subset that every MCP client accepts: one explicit
 * type per property, and no references or combinators.
 */
public final class Schemas {
  private Schemas() {}

  public static ObjectNode of(Shape shape) {
    return switch (shape) {
      case Shape.Text _, Shape.Moment _ -> typed("string");
      case Shape.Flag _ -> typed("boolean");
      case Shape.Whole _ -> typed("integer");
      case Shape.Decimal _ -> typed("number");
      case Shape.AnyList _ -> {
        // Some clients reject a schema that names no type.
        var kinds = Stream.of("string", "number", "boolean", "object", "null").map(Schemas::typed);
        yield typed("array").set("items", Json.object().set("anyOf", Json.tree(kinds.toList())));
      }
      case Shape.AnyObject _ -> typed("object");
      case Shape.Choice(var constants) ->
          typed("string").set("enum", Json.tree(constants.keySet()));
      case Shape.ListOf list -> typed("array").set("items", of(list.item()));
      case Shape.MapOf(var value) -> typed("object").set("additionalProperties", of(value));
      case Shape.Fields fields -> record(fields);
    };
  }

  private static ObjectNode record(Shape.Fields fields) {
    ObjectNode schema = typed("object");
    ObjectNode properties = schema.putObject("properties");
    for (Shape.Field field : fields.byName().values()) {
      properties.set(field.name(), property(field));
      if (field.required()) {
        schema.withArrayProperty("required").add(field.name());
      }
    }
    return schema;
  }

  private static ObjectNode property(Shape.Field field) {
    ObjectNode schema = of(field.shape());
    if (!field.doc().isEmpty()) {
      schema.put("description", field.doc());
    }
    Object fallback = Shapes.fallbackOf(field);
    if (fallback != null && !fallback.equals(false)) {
      schema.set("default", Json.tree(fallback));
    }
    if (field.shape() instanceof Shape.Whole || field.shape() instanceof Shape.Decimal) {
      if (field.min() != Long.MIN_VALUE) {
        schema.put("minimum", field.min());
      }
      if (field.max() != Long.MAX_VALUE) {
        schema.put("maximum", field.max());
      }
    }
    return schema;
  }

  private static ObjectNode typed(String type) {
    return Json.object().put("type", type);
  }
}
