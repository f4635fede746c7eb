package dev.fleetbridge.cli.connect;

import static dev.fleetbridge.cli.GatewayClient.TOKEN_VARIABLE;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.runtime.install.Installation;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** An MCP client, and the form that its config takes. No form holds a token. */
enum Client {
  CLAUDE_CODE("Run this:"),
  CLAUDE_DESKTOP("Merge this into claude_desktop_config.json (Settings, Developer, Edit Config):"),
  CODEX("Add this to ~/.codex/config.toml:"),
  CURSOR("Merge this into ~/.cursor/mcp.json:"),
  GEMINI("Merge this into ~/.gemini/settings.json:"),
  VSCODE("Merge this into the file that `MCP: Open User Configuration` opens:"),
  WINDSURF("Merge this into ~/.codeium/windsurf/mcp_config.json:");

  private static final String SERVER = "fleetbridge";

  private final String where;

  Client(String where) {
    this.where = where;
  }

  String where() {
    return where;
  }

  /** Its config file takes only servers that it starts itself. */
  boolean needsStdio() {
    return this == CLAUDE_DESKTOP;
  }

  String createToken() {
    return Installation.program() + " token create " + this;
  }

  /** How the token reaches the client, if the snippet does not see to that. */
  String tokenAdvice(boolean remote) {
    return switch (this) {
      case CLAUDE_CODE ->
          remote
              ? "First set %s there to what this prints here: %s"
                  .formatted(TOKEN_VARIABLE, createToken())
              : "";
      case CLAUDE_DESKTOP -> "";
      case VSCODE -> "It asks once for a token. Make one with: " + createToken();
      case CODEX, CURSOR, GEMINI, WINDSURF ->
          "Start it with %s set to what this prints: %s".formatted(TOKEN_VARIABLE, createToken());
    };
  }

  /** On a remote machine, no snippet can make its own token. */
  String overHttp(String url, boolean remote) {
    return switch (this) {
      case CLAUDE_CODE ->
          "claude mcp add --transport http %s %s --header \"Authorization: Bearer $%s\""
              .formatted(
                  SERVER,
                  Installation.quoted(url),
                  remote ? TOKEN_VARIABLE : "(" + createToken() + ")");
      case CLAUDE_DESKTOP -> throw new IllegalStateException("It takes only stdio");
      case CODEX -> toml(Json.object().put("url", url).put("bearer_token_env_var", TOKEN_VARIABLE));
      case CURSOR -> json(bearing("url", url, "${env:" + TOKEN_VARIABLE + "}")).toPrettyString();
      case GEMINI -> json(bearing("httpUrl", url, "${" + TOKEN_VARIABLE + "}")).toPrettyString();
      case WINDSURF ->
          json(bearing("serverUrl", url, "${env:" + TOKEN_VARIABLE + "}")).toPrettyString();
      case VSCODE -> {
        ObjectNode config =
            json(bearing("url", url, "${input:fleetbridge-token}").put("type", "http"));
        config
            .putArray("inputs")
            .addObject()
            .put("type", "promptString")
            .put("id", "fleetbridge-token")
            .put("description", "Fleetbridge token")
            .put("password", true);
        yield config.toPrettyString();
      }
    };
  }

  String overStdio(Path launcher, Map<String, String> environment) {
    ObjectNode server = Json.object().put("command", launcher.toString());
    server.putArray("args").add("stdio");
    server.set("env", Json.tree(environment));
    return switch (this) {
      case CLAUDE_CODE ->
          "claude mcp add-json "
              + SERVER
              + " "
              + Installation.quoted(server.put("type", "stdio").toString());
      case CODEX -> toml(server);
      case VSCODE -> json(server.put("type", "stdio")).toPrettyString();
      case CLAUDE_DESKTOP, CURSOR, GEMINI, WINDSURF -> json(server).toPrettyString();
    };
  }

  private static ObjectNode bearing(String urlKey, String url, String token) {
    ObjectNode server = Json.object().put(urlKey, url);
    server.putObject("headers").put("Authorization", "Bearer " + token);
    return server;
  }

  private ObjectNode json(ObjectNode server) {
    ObjectNode config = Json.object();
    config.putObject(this == VSCODE ? "servers" : "mcpServers").set(SERVER, server);
    return config;
  }

  /** JSON strings and arrays are TOML too. */
  private static String toml(ObjectNode server) {
    var lines = new StringJoiner("\n").add("[mcp_servers." + SERVER + "]");
    for (var entry : server.properties()) {
      if (entry.getValue().isObject()) {
        entry
            .getValue()
            .properties()
            .forEach(
                inner ->
                    lines.add(entry.getKey() + "." + inner.getKey() + " = " + inner.getValue()));
      } else {
        lines.add(entry.getKey() + " = " + entry.getValue());
      }
    }
    return lines.toString();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
