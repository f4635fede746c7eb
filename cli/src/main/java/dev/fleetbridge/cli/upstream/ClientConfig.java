package dev.fleetbridge.cli.upstream;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The MCP servers in a config file of Claude Desktop, Claude Code, Cursor or VS Code. */
record ClientConfig(Path file, Map<String, JsonNode> servers) {
  private static final Pattern VARIABLE =
      Pattern.compile("\\$\\{(?:(env|input):)?([\\w.-]+)(?::-([^}]*))?}");
  private static final Set<String> EDITOR_FOLDERS = Set.of(".vscode", ".cursor");

  static ClientConfig read(Path file) throws IOException {
    JsonNode top;
    try {
      top =
          JsonMapper.builder()
              .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
              .build()
              .readTree(Files.readAllBytes(file));
    } catch (JsonProcessingException broken) {
      // The parser's own message quotes the text, which holds secrets.
      throw new Refusal(
          ErrorCode.INVALID_CONFIG,
          file
              + " is not JSON in UTF-8 or UTF-16"
              + (broken.getLocation() == null
                  ? "."
                  : ", at line " + broken.getLocation().getLineNr() + "."),
          "Correct it, or save it as UTF-8.");
    }
    var servers = new LinkedHashMap<String, JsonNode>();
    Stream.concat(
            Stream.of(top.path("mcpServers"), top.path("servers"), top.at("/mcp/servers")),
            top.path("projects").valueStream().map(project -> project.path("mcpServers")))
        .forEach(section -> section.forEachEntry(servers::putIfAbsent));
    if (servers.isEmpty()) {
      throw new Refusal(
          ErrorCode.NOT_FOUND,
          file + " lists no MCP server.",
          "It needs an object named mcpServers or servers.");
    }
    return new ClientConfig(file.toAbsolutePath().normalize(), servers);
  }

  /**
   * Any value may be a secret, so each variable and header is stored as one. It refuses what cannot
   * be carried over.
   */
  Draft draft(String name, JsonNode server, boolean allowRemote) {
    if (server.path("type").asText().equals("sse")) {
      throw skipped(
          "It uses the old HTTP+SSE transport.", "Use the server's Streamable HTTP address.");
    }
    if (server.has("envFile")) {
      throw skipped("It has an envFile.", "Add it with `upstream add` and --env.");
    }
    if (name.equalsIgnoreCase("fleetbridge")
        || server.path("command").asText().matches("(.*[/\\\\])?fleetbridge(\\.cmd)?")) {
      throw skipped("It is Fleetbridge itself.", "");
    }
    var draft = new Draft(name.replaceAll("[^A-Za-z0-9_-]+", "_").replaceFirst("^[_-]+", ""));
    for (String key : List.of("command", "cwd", "url")) {
      draft.set(key, server.hasNonNull(key) ? inTheOpen(server.path(key).asText()) : null);
    }
    draft.set(
        "args", server.path("args").valueStream().map(word -> inTheOpen(word.asText())).toList());
    if (server.has("command") && !server.has("cwd") && isInProject()) {
      draft.set("cwd", project());
    }
    draft.set("allowRemote", allowRemote && server.has("url"));
    if (server.path("disabled").asBoolean()) {
      draft.keys().put("enabled", false);
    }
    if (server.has("command")) {
      server
          .path("env")
          .forEachEntry((key, value) -> carry(draft, "envRefs", key, value.asText("")));
    }
    server
        .path("headers")
        .forEachEntry((key, value) -> carry(draft, "headerRefs", key, value.asText("")));
    return draft;
  }

  private void carry(Draft draft, String section, String key, String value) {
    Optional<String> known = expanded(value, true);
    Matcher whole = VARIABLE.matcher(value);
    if (known.isPresent()) {
      draft.keepSecret(section, key, known.get());
    } else {
      draft.refer(section, key, whole.matches() ? whole.group(2) : draft.secretFor(key));
    }
  }

  /** Text for device.yaml, where no variable's value may go. */
  private String inTheOpen(String text) {
    return expanded(text, false)
        .orElseThrow(
            () ->
                skipped("Its command line or URL uses a variable.", "Add it with `upstream add`."));
  }

  /** Empty if a variable has no value here. */
  private Optional<String> expanded(String text, boolean fromEnvironment) {
    var out = new StringBuilder();
    Matcher variable = VARIABLE.matcher(text);
    while (variable.find()) {
      String value =
          switch (variable.group(2)) {
            case "workspaceFolder" -> isInProject() ? project().toString() : null;
            case "userHome", "HOME" -> Home.ofUser().toString();
            default ->
                Optional.ofNullable(
                        fromEnvironment && !"input".equals(variable.group(1))
                            ? System.getenv(variable.group(2))
                            : null)
                    .orElse(variable.group(3));
          };
      if (value == null) {
        return Optional.empty();
      }
      variable.appendReplacement(out, Matcher.quoteReplacement(value));
    }
    return Optional.of(variable.appendTail(out).toString());
  }

  private boolean isInProject() {
    return file.endsWith(".mcp.json") || !project().equals(file.getParent());
  }

  private Path project() {
    Path folder = requireNonNull(file.getParent());
    return EDITOR_FOLDERS.contains(String.valueOf(folder.getFileName()))
        ? requireNonNull(folder.getParent())
        : folder;
  }

  private static Refusal skipped(String why, String remedy) {
    return new Refusal(ErrorCode.UNSUPPORTED, why, remedy);
  }
}
