package dev.fleetbridge.protocol.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The HTTP headers in which a modern request repeats parts of its body. */
public final class MirroredHeaders {
  public static final String PARAM = "mcp-param-";

  private static final String ANNOTATION = "x-mcp-header";
  private static final String START = "=?base64?";
  private static final String END = "?=";
  private static final Pattern TOKEN = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
  private static final Set<String> TYPES = Set.of("string", "integer", "boolean");

  private MirroredHeaders() {}

  /** The parameter that {@code Mcp-Name} repeats, for a method that has one. */
  public static Optional<String> nameParameter(String method) {
    return switch (method) {
      case "tools/call", "prompts/get" -> Optional.of("name");
      case "resources/read" -> Optional.of("uri");
      default -> Optional.empty();
    };
  }

  /**
   * The headers that a tool's schema asks for, in lower case, each with a JSON pointer into the
   * arguments.
   *
   * @throws IllegalArgumentException if an annotation breaks the protocol's rules
   */
  public static Map<String, String> declaredIn(JsonNode schema) {
    var pointers = new TreeMap<String, String>();
    collect(schema, JsonPointer.empty(), pointers);
    return pointers;
  }

  private static void collect(JsonNode schema, JsonPointer at, Map<String, String> pointers) {
    for (var property : schema.path("properties").properties()) {
      JsonPointer pointer = at.appendProperty(property.getKey());
      JsonNode header = property.getValue().path(ANNOTATION);
      if (!header.isMissingNode()
          && (!TOKEN.matcher(header.asText()).matches()
              || !TYPES.contains(property.getValue().path("type").asText())
              || pointers.put(PARAM + header.asText().toLowerCase(Locale.ROOT), pointer.toString())
                  != null)) {
        throw new IllegalArgumentException("its " + ANNOTATION + " is not valid");
      }
      collect(property.getValue(), pointer, pointers);
    }
  }

  public static String encode(String value) {
    boolean plain =
        value.chars().allMatch(letter -> letter >= ' ' && letter <= '~')
            && value.equals(value.strip())
            && !isWrapped(value);
    return plain ? value : START + Base64.getEncoder().encodeToString(value.getBytes(UTF_8)) + END;
  }

  /** Empty if the value claims to be base64 and is not, padding included. */
  public static Optional<String> decode(String value) {
    if (!isWrapped(value)) {
      return Optional.of(value);
    }
    String digits = value.substring(START.length(), value.length() - END.length());
    try {
      return digits.length() % 4 == 0
          ? Optional.of(new String(Base64.getDecoder().decode(digits), UTF_8))
          : Optional.empty();
    } catch (IllegalArgumentException notBase64) {
      return Optional.empty();
    }
  }

  private static boolean isWrapped(String value) {
    return value.startsWith(START)
        && value.endsWith(END)
        && value.length() >= START.length() + END.length();
  }
}
