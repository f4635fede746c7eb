package dev.fleetbridge.cli.gate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.tools.ToolSpec;

/**
 * A call with one path left open.
 *
 * @param argument which argument takes the path
 * @param template the arguments as JSON, with {@link #HOLE} where the path goes
 */
record Probe(ToolSpec tool, String argument, Target target, String template) {
  static final String HOLE = "<path>";

  JsonNode arguments(String path) {
    String quoted = Json.tree(path).toString();
    String filled = template.replace(HOLE, quoted.substring(1, quoted.length() - 1));
    // A new document's name says which kind to make.
    return Json.parse(filled.replace("/new.txt", "/new." + Names.of(Filling.of(tool))));
  }

  String name() {
    return tool.name() + " " + argument;
  }
}
