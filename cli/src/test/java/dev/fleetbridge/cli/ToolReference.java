package dev.fleetbridge.cli;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.shape.Schemas;
import dev.fleetbridge.protocol.shape.Shape;
import dev.fleetbridge.protocol.tools.ToolCall;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.ToolSpec;
import dev.fleetbridge.protocol.tools.Toolset;
import dev.fleetbridge.protocol.tools.filesroute.RouteTool;
import java.util.stream.Stream;

/** Writes docs/tools.md. */
final class ToolReference {
  private ToolReference() {}

  static String render() {
    var text =
        new StringBuilder(
            """
        # Tools

        This page is generated from the tools' declarations.

        Every tool that runs on a device also takes [`device`](fleet.md#choosing-devices).
        `/mcp` lists the default toolsets, and [`?toolsets=`](clients.md#url-parameters) chooses others.
        """);
    for (Toolset toolset : Toolset.values()) {
      text.append("\n## ")
          .append(Names.of(toolset))
          .append(toolset.listedByDefault() ? " (default)\n" : "\n");
      if (toolset == Toolset.UPSTREAM) {
        text.append("\nThe tools of each device's [upstream MCP servers](upstreams.md).\n");
      }
      ToolCatalog.all().stream()
          .filter(tool -> tool.toolset() == toolset)
          .forEach(tool -> describe(tool, text));
    }
    text.append(
        "\n## The files route\n\nThese tools of [`/mcp/files`](clients.md#the-files-route) differ from those above.\n");
    Stream.of(RouteTool.class.getPermittedSubclasses())
        .forEach(
            type -> describe(ToolSpec.of(Toolset.FILES, type.asSubclass(ToolCall.class)), text));
    return text.append("\n## Error codes\n\n")
        .append(Stream.of(ErrorCode.values()).map(code -> "`" + code + "`").collect(joining(", ")))
        .append("\n")
        .toString();
  }

  private static void describe(ToolSpec tool, StringBuilder text) {
    text.append(
        "\n### `%s`\n\n%s\n\nScope `%s`; %s.\n"
            .formatted(
                tool.name(),
                tool.summary(),
                tool.scope(),
                Names.of(tool.effect()).replace('_', ' ')));
    if (!tool.shape().byName().isEmpty()) {
      text.append("\n| Argument | Type | Default | Meaning |\n|---|---|---|---|\n");
      rows(tool.shape(), "", text);
    }
  }

  private static void rows(Shape shape, String prefix, StringBuilder text) {
    if (shape instanceof Shape.ListOf list) {
      rows(list.item(), prefix + "[]", text);
    } else if (shape instanceof Shape.Fields fields) {
      for (Shape.Field field : fields.byName().values()) {
        String name = (prefix.isEmpty() ? "" : prefix + ".") + field.name();
        String fallback =
            field.required()
                ? "required"
                : field.fallback() == null ? "" : "`" + field.fallback() + "`";
        text.append(
            "| `%s` | %s | %s | %s |\n"
                .formatted(
                    name,
                    typeOf(field),
                    fallback,
                    field.doc().replace("|", "\\|").replace("*", "\\*")));
        rows(field.shape(), name, text);
      }
    }
  }

  private static String typeOf(Shape.Field field) {
    if (field.shape() instanceof Shape.Choice(var constants)) {
      return constants.keySet().stream().map(word -> "`" + word + "`").collect(joining(", "));
    }
    return Schemas.of(field.shape()).path("type").asText()
        + (field.max() == Long.MAX_VALUE ? "" : ", up to " + field.max());
  }
}
