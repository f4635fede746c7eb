package dev.fleetbridge.gateway;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.gateway.http.HttpListener;
import dev.fleetbridge.gateway.http.Sites;
import dev.fleetbridge.gateway.links.Listeners;
import dev.fleetbridge.gateway.mcp.McpServer;
import dev.fleetbridge.gateway.routes.Routes;
import dev.fleetbridge.policy.Grant;
import java.io.IOException;
import java.net.ServerSocket;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.pekko.actor.typed.ActorSystem;

/** The ports that a gateway listens on, and the addresses by which others know them. */
record Ports(GatewayConfig config, int mcp, ServerSocket deviceSocket) implements AutoCloseable {

  /** Finds a busy port before the slow part of start-up, and turns port 0 into a real one. */
  static Ports claim(GatewayConfig config) throws IOException {
    return new Ports(config, tryMcpPort(config.serve()), bindDevicePort(config.devices()));
  }

  private static int tryMcpPort(GatewayConfig.Serve serve) throws IOException {
    try (ServerSocket trial =
        Listeners.bind(HttpListener.addressOf(serve), serve.port(), "--port")) {
      return trial.getLocalPort();
    }
  }

  private static ServerSocket bindDevicePort(GatewayConfig.Devices devices) throws IOException {
    return Listeners.bind(
        Listeners.toBind(devices.host(), devices.bind(), "devices.bind"),
        devices.port(),
        "--device-port");
  }

  String mcpUrl() {
    return url(mcp, Grant.Route.COMPUTER);
  }

  String deviceAddress() {
    return Listeners.address(config.devices().host(), deviceSocket.getLocalPort());
  }

  /** Each address, by what it is for. */
  Map<String, String> addresses() {
    var addresses = new LinkedHashMap<String, String>();
    addresses.put("MCP", mcpUrl());
    addresses.put("files route", url(files(), Grant.Route.FILES));
    if (config.serve().publicUrl() != null) {
      addresses.put("remote MCP", config.serve().publicUrl() + Grant.Route.COMPUTER.path());
    }
    addresses.put("devices dial", deviceAddress());
    if (config.cluster() != null) {
      addresses.put("gateways dial", config.cluster().address());
    }
    return addresses;
  }

  /** The MCP port comes last, so that both routes are served once its /healthz answers. */
  List<HttpListener> listen(
      ActorSystem<?> system,
      McpServer server,
      Routes routes,
      Sites sites,
      BooleanSupplier stopping) {
    var pathsByPort = new LinkedHashMap<Integer, Map<String, Grant.Route>>();
    pathsByPort
        .computeIfAbsent(files(), _ -> new HashMap<>())
        .put(Grant.Route.FILES.path(), Grant.Route.FILES);
    pathsByPort
        .computeIfAbsent(mcp, _ -> new HashMap<>())
        .put(Grant.Route.COMPUTER.path(), Grant.Route.COMPUTER);
    return pathsByPort.entrySet().stream()
        .map(
            port ->
                HttpListener.bind(
                    system,
                    config.serve(),
                    port.getKey(),
                    server,
                    routes,
                    port.getValue(),
                    port.getKey() == mcp ? sites : new Sites(system),
                    stopping))
        .toList();
  }

  private int files() {
    return requireNonNullElse(config.filesRoute().port(), mcp);
  }

  private String url(int port, Grant.Route route) {
    return config.serve().originOn(port) + route.path();
  }

  @Override
  public void close() throws IOException {
    deviceSocket.close();
  }
}
