package dev.fleetbridge.cli.upstream;

import java.nio.file.Path;

/** The tests' own upstream server, and the real ones that npm installs beside it. */
final class FixtureServer {
  static final String SCRIPT = script("upstream/server.js");

  private FixtureServer() {}

  static String script(String name) {
    return Path.of("src/test/node", name).toAbsolutePath().toString();
  }

  /** An entry of mcpServers, as one line of YAML. */
  static String entry(String name, String era, String moreKeys) {
    return "  %s: {command: node, args: ['%s', %s], %s}\n".formatted(name, SCRIPT, era, moreKeys);
  }
}
