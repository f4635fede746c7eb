package dev.fleetbridge.bench.systems;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.bench.client.Era;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The ways to put a stdio server on Streamable HTTP, each with logging and replay off. */
enum Bridge {
  SUPERGATEWAY_STATEFUL("supergateway stateful"),
  SUPERGATEWAY_STATELESS("supergateway stateless"),
  PROXY_STATEFUL("mcp-proxy stateful"),
  PROXY_STATELESS("mcp-proxy stateless"),
  /** The only one that answers with plain JSON. The others always use an event stream. */
  PROXY_MODERN("mcp-proxy 2026-07-28");

  private final String title;

  Bridge(String title) {
    this.title = title;
  }

  String title() {
    return title;
  }

  Era era() {
    return this == PROXY_MODERN ? Era.MODERN : Era.LEGACY;
  }

  List<?> command(Path modules, int port, List<?> server) {
    String flags =
        switch (this) {
          case SUPERGATEWAY_STATEFUL ->
              "--outputTransport streamableHttp --logLevel none --stateful";
          case SUPERGATEWAY_STATELESS -> "--outputTransport streamableHttp --logLevel none";
          case PROXY_STATEFUL -> "--host 127.0.0.1 --server stream --no-eventStore --no-modern";
          case PROXY_STATELESS ->
              "--host 127.0.0.1 --server stream --no-eventStore --no-modern --stateless";
          case PROXY_MODERN -> "--host 127.0.0.1 --server stream --no-eventStore";
        };
    boolean isProxy = title.startsWith("mcp-proxy");
    Path script = modules.resolve(isProxy ? ".bin/mcp-proxy" : ".bin/supergateway");
    var words = new ArrayList<Object>(List.of("node", script, "--port", port));
    words.addAll(List.of(flags.split(" ", -1)));
    words.add(isProxy ? "--" : "--stdio");
    words.addAll(isProxy ? server : List.of(shellLine(server)));
    return words;
  }

  private static String shellLine(List<?> words) {
    return words.stream()
        .map(word -> "'" + word.toString().replace("'", "'\\''") + "'")
        .collect(joining(" ", "exec ", ""));
  }
}
