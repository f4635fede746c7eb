package dev.fleetbridge.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.cli.GatewayClient;
import dev.fleetbridge.cli.nodes.NodeKind;
import dev.fleetbridge.gateway.GatewayConfig;
import dev.fleetbridge.gateway.cluster.ClusterConfig;
import dev.fleetbridge.gateway.http.HttpListener;
import dev.fleetbridge.gateway.links.Listeners;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;

/** Whether a running gateway answers on its ports, or a stopped one could take them. */
record PortChecks(Home home, GatewayConfig config) {
  private static final int CONNECT_MILLIS = 3000;

  List<Finding> all() throws IOException, GeneralSecurityException {
    return NodeKind.GATEWAY.isRunning(home) ? answering() : free();
  }

  private static List<Finding> answering() throws IOException, GeneralSecurityException {
    JsonNode status = GatewayClient.status();
    URI mcp = URI.create(status.path("mcp_url").asText());
    String devices = status.path("device_address").asText();
    int colon = devices.lastIndexOf(':');
    return List.of(
        silence(mcp.getHost(), mcp.getPort())
            .map(
                why ->
                    Finding.failed(
                        "ports",
                        "MCP does not answer at " + mcp + ": " + why + ".",
                        "Check the firewall, then `fleetbridge logs`."))
            .orElse(Finding.ok("ports", "MCP answers at " + mcp + ".")),
        // Only a warning, since many routers forward a port for every machine but this one.
        silence(devices.substring(0, colon), Integer.parseInt(devices.substring(colon + 1)))
            .map(
                why ->
                    Finding.warning(
                        "ports",
                        "Devices dial "
                            + devices
                            + ", which does not answer from here: "
                            + why
                            + ".",
                        "Check devices.host, devices.bind and the firewall."))
            .orElse(Finding.ok("ports", "Devices dial " + devices + ", which answers.")));
  }

  private static Optional<String> silence(String host, int port) {
    try (var socket = new Socket(Proxy.NO_PROXY)) {
      socket.connect(new InetSocketAddress(host, port), CONNECT_MILLIS);
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(
          e instanceof UnknownHostException
              ? "the name is unknown"
              : String.valueOf(e.getMessage()));
    }
  }

  private List<Finding> free() {
    Callable<InetAddress> mcp = () -> HttpListener.addressOf(config.serve());
    GatewayConfig.Devices devices = config.devices();
    var found = new ArrayList<>(isFree("serve.port", config.serve().port(), mcp));
    if (config.filesRoute().port() != null) {
      found.addAll(isFree("files_route.port", config.filesRoute().port(), mcp));
    }
    found.addAll(
        isFree(
            "devices.port",
            devices.port(),
            () -> Listeners.toBind(devices.host(), devices.bind(), "devices.bind")));
    ClusterConfig cluster = config.cluster();
    if (cluster != null) {
      found.addAll(
          isFree(
              "cluster.port",
              cluster.port(),
              () -> Listeners.toBind(cluster.host(), cluster.bind(), "cluster.bind")));
    }
    return found;
  }

  private static List<Finding> isFree(String key, int port, Callable<InetAddress> address) {
    return Finding.of(
        "ports",
        () -> {
          Listeners.bind(address.call(), port, key).close();
          return List.of(
              Finding.ok("ports", key + " " + port + " is free. The gateway is not running."));
        });
  }
}
