package dev.fleetbridge.protocol.shape;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one JSON value against a {@link Shape}, collecting faults instead of stopping at one. */
final class ShapeReader {
  private static final int MAX_FAULTS = 20;
  private static final Map<String, Boolean> FLAG_WORDS =
      Map.of("true", true, "yes", true, "on", true, "false", false, "no", false, "off", false);

  private final String noun;
  private final List<String> faults = new ArrayList<>();

  ShapeReader(String noun) {
    this.noun = noun;
  }

  List<String> faults() {
    return faults;
  }

  /** Returns null only after noting a fault. */
  @Nullable Object read(Shape shape, JsonNode json, String at) {
    return switch (shape) {
      case Shape.Text _ -> text(json, at);
      case Shape.Flag _ -> oneOf(FLAG_WORDS, json, at, "true or false");
      case Shape.Choice(var constants) -> choice(constants, json, at);
      case Shape.Moment _ -> moment(json, at);
      case Shape.Whole(boolean isLong) -> whole(unquoted(json), isLong, at);
      case Shape.Decimal _ -> decimal(unquoted(json), at);
      case Shape.ListOf list -> list(list, unquoted(json), at);
      case Shape.MapOf(var value) -> map(value, unquoted(json), at);
      case Shape.AnyList _ -> json instanceof ArrayNode list ? list : expected(at, "a list");
      case Shape.AnyObject _ ->
          unquoted(json) instanceof ObjectNode object ? object : expected(at, "an object");
      case Shape.Fields fields -> record(fields, unquoted(json), at);
    };
  }

  /** Some MCP clients, and every shell, send numbers, lists and objects as strings of JSON. */
  private static JsonNode unquoted(JsonNode json) {
    try {
      return json.isTextual() ? Json.MAPPER.readTree(json.textValue()) : json;
    } catch (JsonProcessingException notJson) {
      return json;
    }
  }

  private @Nullable Object text(JsonNode json, String at) {
    if (!json.isTextual()) {
      return expected(at, "a string");
    }
    // Half a surrogate pair would silently become '?' on its way to a file.
    return UTF_8.newEncoder().canEncode(json.textValue())
        ? json.textValue()
        : expected(at, "valid Unicode, with no lone surrogate");
  }

  private @Nullable Object choice(Map<String, Enum<?>> constants, JsonNode json, String at) {
    return oneOf(constants, json, at, "one of " + String.join(", ", constants.keySet()));
  }

  private @Nullable Object oneOf(Map<String, ?> words, JsonNode json, String at, String wanted) {
    Object value = words.get(json.asText().toLowerCase(Locale.ROOT));
    return value != null ? value : expected(at, wanted + ", not " + Names.quote(json.asText()));
  }

  private @Nullable Object moment(JsonNode json, String at) {
    try {
      return Instant.parse(json.asText());
    } catch (DateTimeParseException e) {
      return expected(at, "a time such as 2030-01-31T12:00:00Z");
    }
  }

  private @Nullable Object whole(JsonNode json, boolean isLong, String at) {
    if (!json.canConvertToExactIntegral()) {
      return expected(at, "a whole number");
    }
    if (isLong ? !json.canConvertToLong() : !json.canConvertToInt()) {
      return expected(at, "nearer to zero");
    }
    return isLong ? (Object) json.longValue() : (Object) json.intValue();
  }

  private @Nullable Object decimal(JsonNode json, String at) {
    return json.isNumber() && Double.isFinite(json.doubleValue())
        ? (Object) json.doubleValue()
        : expected(at, "a number");
  }

  private @Nullable Object list(Shape.ListOf list, JsonNode json, String at) {
    if (!json.isArray()) {
      return expected(at, "a list, such as [\"a\", \"b\"]");
    }
    var items = new ArrayList<Object>();
    for (int i = 0; i < json.size(); i++) {
      Object item = read(list.item(), json.get(i), at + "[" + i + "]");
      if (item == null) {
        return null;
      }
      items.add(item);
    }
    return list.isSet()
        ? Collections.unmodifiableSet(new LinkedHashSet<>(items))
        : List.copyOf(items);
  }

  private @Nullable Object map(Shape shape, JsonNode json, String at) {
    if (!json.isObject()) {
      return expected(at, "an object");
    }
    var entries = new LinkedHashMap<String, Object>();
    for (var entry : json.properties()) {
      Object value = read(shape, entry.getValue(), inside(at, entry.getKey()));
      if (value == null) {
        return null;
      }
      entries.put(entry.getKey(), value);
    }
    return Collections.unmodifiableMap(entries);
  }

  private @Nullable Object record(Shape.Fields fields, JsonNode json, String at) {
    if (!json.isObject()) {
      return expected(at, "an object of named " + noun + "s");
    }
    int faultsBefore = faults.size();
    Set<String> valid = fields.byName().keySet();
    for (var entry : json.properties()) {
      if (!valid.contains(entry.getKey()) && faults.size() < MAX_FAULTS) {
        faults.add(unknown(entry.getKey(), at, valid));
      }
    }
    var values = new ArrayList<@Nullable Object>(valid.size());
    for (Shape.Field field : fields.byName().values()) {
      values.add(field(field, json.path(field.name()), inside(at, field.name())));
    }
    return faults.size() == faultsBefore ? construct(fields, values.toArray(), at) : null;
  }

  private String unknown(String name, String at, Set<String> valid) {
    return "Unknown %s %s.%s Valid: %s."
        .formatted(
            noun,
            Names.quote(inside(at, name)),
            Names.suggest(name, valid),
            valid.isEmpty() ? "none" : String.join(", ", valid));
  }

  private @Nullable Object field(Shape.Field field, JsonNode json, String at) {
    if (json.isMissingNode() || json.isNull()) {
      return field.required()
          ? fault("The %s '%s' is required.".formatted(noun, at))
          : Shapes.fallbackOf(field);
    }
    Object value = read(field.shape(), json, at);
    return switch (value) {
      case Number number -> bounded(number, number.doubleValue(), field, at, "");
      case String text -> bounded(text, text.length(), field, at, " characters long");
      case Collection<?> items -> bounded(items, items.size(), field, at, " items long");
      case null, default -> value;
    };
  }

  private @Nullable Object bounded(
      Object value, double size, Shape.Field field, String at, String unit) {
    if (size < (double) field.min()) {
      return expected(at, "at least " + field.min() + unit);
    }
    return size > (double) field.max() ? expected(at, "at most " + field.max() + unit) : value;
  }

  /** A record checks rules that span fields by throwing IllegalArgumentException. */
  private @Nullable Object construct(Shape.Fields fields, @Nullable Object[] values, String at) {
    try {
      return (Object) fields.constructor().invokeExact(values);
    } catch (IllegalArgumentException broken) {
      return fault((at.isEmpty() ? "" : at + ": ") + broken.getMessage());
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  private static String inside(String at, String name) {
    return at.isEmpty() ? name : at + "." + name;
  }

  private @Nullable Object expected(String at, String wanted) {
    return fault((at.isEmpty() ? "The top level" : Names.quote(at)) + " must be " + wanted + ".");
  }

  private @Nullable Object fault(String sentence) {
    faults.add(sentence);
    return null;
  }
}
