package dev.fleetbridge.protocol.shape;

import dev.fleetbridge.protocol.tools.Role;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.RecordComponent;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What JSON a Java type accepts. {@link Shapes} derives it from a record. */
public sealed interface Shape {
  record Text() implements Shape {}

  record Flag() implements Shape {}

  record Whole(boolean isLong) implements Shape {}

  record Decimal() implements Shape {}

  record Moment() implements Shape {}

  record Choice(Map<String, Enum<?>> constants) implements Shape {}

  record ListOf(Shape item, boolean isSet) implements Shape {}

  record MapOf(Shape value) implements Shape {}

  /** Any JSON object, kept as it came. */
  record AnyObject() implements Shape {}

  /** A list of any JSON values, kept as it came. */
  record AnyList() implements Shape {}

  /** A record. Its constructor takes the fields' values as one array. */
  record Fields(Map<String, Field> byName, MethodHandle constructor) implements Shape {}

  /** One record component. */
  record Field(
      String name,
      Shape shape,
      RecordComponent component,
      Role.@Nullable Kind role,
      String doc,
      boolean required,
      @Nullable String fallback,
      long min,
      long max) {}
}
