package dev.fleetbridge.runtime.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Sha256;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.shape.Shape;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.protocol.tools.Role;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.Iterator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A call's arguments as the audit log may hold them, by each argument's {@link Role}. */
final class AuditedArguments {
  private static final int MAX_CHARS = 1024;
  private static final int MAX_LIST_CHARS = 4096;
  private static final int HASH_DIGITS = 16;

  /** A first word that is plainly a program, and so no assignment, quote or substitution. */
  private static final Pattern PROGRAM = Pattern.compile("\\s{0,20}([\\w./+-]{1,100})(?:\\s|$)");

  private AuditedArguments() {}

  static JsonNode of(Object record) {
    ObjectNode audited = Json.object();
    for (Shape.Field field : Shapes.of(record.getClass()).byName().values()) {
      Object value = valueOf(field.component(), record);
      if (value != null) {
        audited.set(field.name(), audited(value, field.role()));
      }
    }
    return audited;
  }

  static String cut(String name) {
    return Wording.cut(name, MAX_CHARS);
  }

  private static JsonNode audited(Object value, Role.@Nullable Kind role) {
    var nodes = Json.MAPPER.getNodeFactory();
    return switch (value) {
      case String text -> role == null ? fingerprint(text.getBytes(UTF_8)) : named(text, role);
      case Boolean flag -> nodes.booleanNode(flag);
      case Double number -> nodes.numberNode(number);
      case Number number -> nodes.numberNode(number.longValue());
      case Enum<?> constant -> nodes.textNode(Names.of(constant));
      case Record nested -> of(nested);
      case Collection<?> items -> {
        ArrayNode array = nodes.arrayNode();
        int chars = 0;
        for (Iterator<?> rest = items.iterator(); rest.hasNext() && chars < MAX_LIST_CHARS; ) {
          JsonNode item = audited(rest.next(), role);
          chars += item.toString().length();
          array.add(item);
        }
        yield items.size() > array.size()
            ? array.add((items.size() - array.size()) + " more")
            : array;
      }
      default -> fingerprint(Json.bytes(value));
    };
  }

  private static JsonNode named(String text, Role.Kind kind) {
    return switch (kind) {
      case PATH, HANDLE, NAME -> new TextNode(cut(text));
      case COMMAND -> {
        ObjectNode command = fingerprint(text.getBytes(UTF_8));
        Matcher program = PROGRAM.matcher(text);
        yield program.lookingAt() ? command.put("program", program.group(1)) : command;
      }
    };
  }

  private static ObjectNode fingerprint(byte[] content) {
    return Json.object()
        .put("bytes", content.length)
        .put("sha256", Sha256.hex(content).substring(0, HASH_DIGITS));
  }

  private static @Nullable Object valueOf(RecordComponent component, Object record) {
    try {
      return component.getAccessor().invoke(record);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
