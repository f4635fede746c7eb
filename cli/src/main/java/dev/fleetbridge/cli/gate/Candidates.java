package dev.fleetbridge.cli.gate;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.shape.Shape;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.ToolSpec;
import dev.fleetbridge.protocol.tools.files.ApplyPatch;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Derives calls from a tool's declaration alone, so that a new tool is covered unasked. Which of
 * them really work is found out by trying them.
 */
final class Candidates {
  private static final int MAX_PER_ARGUMENT = 5000;

  private Candidates() {}

  /** The tool's path arguments, nested ones as {@code outer.inner}. */
  static List<String> pathArguments(ToolSpec tool) {
    return pathArguments(tool.shape(), "").toList();
  }

  /**
   * Calls that bind, in groups that differ in what they ask for. One working call a group will do.
   */
  static Collection<List<Probe>> of(ToolSpec tool, String argument) {
    var groups = new LinkedHashMap<String, List<Probe>>();
    for (JsonNode arguments : records(tool.shape(), "", argument)) {
      if (binds(tool, arguments)) {
        for (Target target : Target.values()) {
          groups
              .computeIfAbsent(target + choicesIn(tool.shape(), arguments), _ -> new ArrayList<>())
              .add(new Probe(tool, argument, target, arguments.toString()));
        }
      }
    }
    return groups.values();
  }

  /** The one place where a path hides inside other text. */
  static Collection<List<Probe>> inDiffs() {
    String hole = Probe.HOLE;
    return List.of(
        diff(Target.FILE, "--- %s\n+++ %s\n@@ -0,0 +1 @@\n+x\n".formatted(hole, hole)),
        diff(Target.FILE, "--- " + hole + "\n+++ /dev/null\n"),
        diff(Target.NEW, "--- /dev/null\n+++ " + hole + "\n@@ -0,0 +1 @@\n+x\n"),
        diff(Target.FILE, "diff --git a b\ncopy from " + hole + "\ncopy to spare/new.txt\n"),
        diff(Target.FILE, "diff --git a b\nrename from " + hole + "\nrename to spare/new.txt\n"),
        diff(
            Target.NEW,
            "diff --git a b\nrename from spare/" + Yard.FILE + "\nrename to " + hole + "\n"));
  }

  private static List<Probe> diff(Target target, String diff) {
    String arguments = Json.object().put("diff", diff).toString();
    return List.of(new Probe(ToolCatalog.of(ApplyPatch.class), "diff", target, arguments));
  }

  private static Stream<String> pathArguments(Shape.Fields fields, String prefix) {
    return fields.byName().values().stream()
        .flatMap(
            field -> {
              if (itemOf(field.shape()) instanceof Shape.Fields inner) {
                return pathArguments(inner, prefix + field.name() + ".");
              }
              return has(field, Role.Kind.PATH) ? Stream.of(prefix + field.name()) : Stream.empty();
            });
  }

  /** Every combination of the fields' values, those with the fewest fields first. */
  private static List<JsonNode> records(Shape.Fields fields, String prefix, String open) {
    List<ObjectNode> all = List.of(Json.object());
    int texts = 0;
    for (Shape.Field field : fields.byName().values()) {
      String name = prefix + field.name();
      boolean isText =
          field.shape() instanceof Shape.Text
              && field.component().getAnnotation(Role.class) == null;
      List<JsonNode> values = values(field, field.shape(), name, open, isText ? texts++ : 0);
      boolean always = field.required() || (open + ".").startsWith(name + ".") || widens(field);
      var next = new ArrayList<ObjectNode>(always ? List.of() : all);
      for (JsonNode value : values) {
        all.forEach(others -> next.add(others.deepCopy().set(field.name(), value)));
      }
      all =
          next.stream()
              .sorted(Comparator.comparingInt(JsonNode::size))
              .limit(MAX_PER_ARGUMENT)
              .toList();
    }
    return List.copyOf(all);
  }

  private static List<JsonNode> values(
      Shape.Field field, Shape shape, String name, String open, int textIndex) {
    Stream<?> values =
        switch (shape) {
          case Shape.Text _ -> texts(field, name.equals(open), textIndex);
          case Shape.Choice(var constants) -> constants.keySet().stream();
          case Shape.Flag _ -> field.required() || widens(field) ? Stream.of(true) : Stream.empty();
          case Shape.Whole _, Shape.Decimal _ -> {
            long value = Math.clamp(widens(field) ? 5 : 1, field.min(), field.max());
            yield field.required() || widens(field) ? Stream.of(value) : Stream.empty();
          }
          case Shape.ListOf list ->
              values(field, list.item(), name, open, 0).stream().map(List::of);
          case Shape.Fields inner -> records(inner, name + ".", open).stream();
          case Shape.AnyList _ -> Stream.of(List.of(Yard.WORD));
          case Shape.Moment _ -> Stream.of(Instant.EPOCH);
          case Shape.MapOf _, Shape.AnyObject _ -> Stream.of(Map.of());
        };
    return values.map(Json::tree).toList();
  }

  /** The first text is the word that the files hold. Later ones differ, as a replacement must. */
  private static Stream<String> texts(Shape.Field field, boolean isOpen, int textIndex) {
    if (isOpen) {
      return Stream.of(Probe.HOLE);
    }
    if (field.name().equals("cwd")) { // It would change what the attacks' relative paths mean.
      return field.required() ? Stream.of(".") : Stream.empty();
    }
    if (has(field, Role.Kind.PATH)) {
      return Stream.of(Target.values()).map(target -> target.in("spare"));
    }
    if (field.name().endsWith("pages")) {
      return Stream.of("1");
    }
    if (field.name().equals("args")) {
      return Stream.of(Yard.WORD, "status");
    }
    if (has(field, Role.Kind.COMMAND)) {
      return Stream.of("cat " + Yard.FILE);
    }
    return Stream.of(textIndex == 0 ? Yard.WORD : Yard.WORD + textIndex);
  }

  /** Options that make a tool reach further are turned on. */
  private static boolean widens(Shape.Field field) {
    return field.name().matches("include_.*|recursive|overwrite|depth|details");
  }

  private static String choicesIn(Shape shape, JsonNode value) {
    return switch (shape) {
      case Shape.Choice _ -> " " + value.asText();
      case Shape.ListOf list -> choicesIn(list.item(), value.path(0));
      case Shape.Fields fields ->
          fields.byName().values().stream()
              .map(field -> choicesIn(field.shape(), value.path(field.name())))
              .collect(joining());
      default -> "";
    };
  }

  private static boolean binds(ToolSpec tool, JsonNode arguments) {
    try {
      tool.bind(arguments);
      return true;
    } catch (Refusal invalid) {
      return false;
    }
  }

  private static Shape itemOf(Shape shape) {
    return switch (shape) {
      case Shape.ListOf list -> itemOf(list.item());
      case Shape.MapOf(var value) -> itemOf(value);
      default -> shape;
    };
  }

  private static boolean has(Shape.Field field, Role.Kind kind) {
    Role role = field.component().getAnnotation(Role.class);
    return role != null && role.value() == kind;
  }
}
