package dev.fleetbridge.protocol.shape;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.Role;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Derives the {@link Shape} of a public record, and reads JSON into it. */
public final class Shapes {
  private static final ClassValue<Shape.Fields> RECORDS =
      new ClassValue<>() {
        @Override
        protected Shape.Fields computeValue(Class<?> type) {
          return derive(type);
        }
      };

  private Shapes() {}

  public static Shape.Fields of(Class<?> record) {
    return RECORDS.get(record);
  }

  /**
   * Binds JSON to a record, or refuses with every fault at once.
   *
   * @param noun what users call a field: "argument" or "key"
   * @param refusal turns the faults into the problem to report
   */
  public static <T> T read(
      Class<T> record, JsonNode json, String noun, Function<String, Problem> refusal) {
    var reader = new ShapeReader(noun);
    Object value = reader.read(of(record), json, "");
    if (value == null || !reader.faults().isEmpty()) {
      throw new Refusal(refusal.apply(String.join("\n", reader.faults())));
    }
    return record.cast(value);
  }

  /** Binds JSON that Fleetbridge wrote itself, such as a stored record. */
  public static <T> T read(Class<T> record, JsonNode json) {
    return read(
        record,
        json,
        "field",
        faults ->
            new Problem(
                ErrorCode.INVALID_ARGUMENT,
                "Not a valid " + record.getSimpleName() + ": " + faults,
                "Correct it, or use the Fleetbridge version that wrote it."));
  }

  /** A field's default, read the way a user's value would be. */
  public static @Nullable Object fallbackOf(Shape.Field field) {
    return field.fallback() == null
        ? null
        : new ShapeReader("default").read(field.shape(), new TextNode(field.fallback()), "");
  }

  private static Shape.Fields derive(Class<?> record) {
    var fields = new LinkedHashMap<String, Shape.Field>();
    var types = new ArrayList<Class<?>>();
    for (RecordComponent component : record.getRecordComponents()) {
      Shape.Field field = fieldOf(component);
      fields.put(field.name(), field);
      types.add(component.getType());
    }
    try {
      var constructor =
          MethodHandles.publicLookup()
              .findConstructor(record, MethodType.methodType(void.class, types))
              .asSpreader(Object[].class, types.size())
              .asType(MethodType.methodType(Object.class, Object[].class));
      return new Shape.Fields(Collections.unmodifiableMap(fields), constructor);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(record + " must be a public record", e);
    }
  }

  private static Shape.Field fieldOf(RecordComponent component) {
    Doc doc = component.getAnnotation(Doc.class);
    Default fallback = component.getAnnotation(Default.class);
    Role role = component.getAnnotation(Role.class);
    Range range = component.getAnnotation(Range.class);
    boolean nullable = component.getAnnotatedType().isAnnotationPresent(Nullable.class);
    return new Shape.Field(
        nameOf(component),
        shapeOf(component.getGenericType()),
        component,
        role == null ? null : role.value(),
        doc == null ? "" : doc.value(),
        fallback == null && !nullable,
        fallback == null ? null : fallback.value(),
        range == null ? Long.MIN_VALUE : range.min(),
        range == null ? Long.MAX_VALUE : range.max());
  }

  /** The name under which a component is read. */
  public static String nameOf(RecordComponent component) {
    Key key = component.getAnnotation(Key.class);
    if (key == null && !component.getDeclaringRecord().isAnnotationPresent(Key.class)) {
      return Names.snakeCase(component.getName());
    }
    return key == null || key.value().isEmpty() ? component.getName() : key.value();
  }

  private static Shape shapeOf(Type type) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      return generic.getRawType().equals(Map.class)
          ? new Shape.MapOf(shapeOf(arguments[1]))
          : new Shape.ListOf(shapeOf(arguments[0]), generic.getRawType().equals(Set.class));
    }
    Class<?> plain = MethodType.methodType((Class<?>) type).wrap().returnType();
    if (plain.isRecord()) {
      return of(plain);
    }
    if (plain.isEnum()) {
      var constants = new LinkedHashMap<String, Enum<?>>();
      for (Object constant : plain.getEnumConstants()) {
        constants.put(Names.of((Enum<?>) constant), (Enum<?>) constant);
      }
      return new Shape.Choice(constants);
    }
    return switch (plain.getSimpleName()) {
      case "String" -> new Shape.Text();
      case "Boolean" -> new Shape.Flag();
      case "Integer" -> new Shape.Whole(false);
      case "Long" -> new Shape.Whole(true);
      case "Double" -> new Shape.Decimal();
      case "Instant" -> new Shape.Moment();
      case "ArrayNode" -> new Shape.AnyList();
      case "ObjectNode" -> new Shape.AnyObject();
      default -> throw new IllegalArgumentException(type + " has no JSON shape");
    };
  }
}
