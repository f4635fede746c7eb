package dev.fleetbridge.cli.connect;

import dev.fleetbridge.cli.GatewayClient;
import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.cli.nodes.NodeKind;
import dev.fleetbridge.gateway.GatewayConfig;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.ConfigFiles;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.install.Installation;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.Iterator;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description =
        "Print what an MCP client needs in order to use this gateway. It changes nothing.")
public final class ConnectCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "CLIENT",
      completionCandidates = ClientNames.class,
      description = "One of: ${COMPLETION-CANDIDATES}.")
  private String name;

  @Option(
      names = "--stdio",
      description = "Let the client start `fleetbridge stdio`, which needs no token.")
  private boolean stdio;

  @Option(
      names = "--remote",
      description = "For a client on another machine: use serve.public_url.")
  private boolean remote;

  public ConnectCommand() {}

  @Override
  public Integer call() throws Exception {
    Home home = Home.fromEnvironment();
    Client client = Names.choose(Client.class, name, "client");
    if (NodeKind.of(home) == NodeKind.DEVICE) {
      throw new Refusal(
          ErrorCode.GATEWAY_UNREACHABLE,
          "This machine is a device, and clients connect to its gateway.",
          "Run this command there.");
    }
    boolean overStdio = stdio || client.needsStdio();
    if (overStdio && remote) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "stdio reaches only a gateway on the client's own machine.",
          "Leave out --remote, or add the public URL as a connector: docs/remote-access.md.");
    }
    String snippet =
        overStdio
            ? client.overStdio(Installation.launcher(), Installation.environment(home))
            : client.overHttp(url(home), remote);
    Terminal.guide(client.where());
    Terminal.data(snippet);
    if (!overStdio && !client.tokenAdvice(remote).isEmpty()) {
      Terminal.guide(client.tokenAdvice(remote));
    }
    return 0;
  }

  private String url(Home home) throws IOException, GeneralSecurityException {
    GatewayConfig.Serve serve = ConfigFiles.load(home.gatewayConfig(), GatewayConfig.class).serve();
    if (remote) {
      if (serve.publicUrl() == null) {
        throw new Refusal(
            ErrorCode.INVALID_CONFIG,
            "This gateway has no public address.",
            "Set serve.public_url, as docs/remote-access.md describes.");
      }
      return serve.publicUrl() + "/mcp";
    }
    // A flag may have moved a running gateway from the port in its config.
    return NodeKind.GATEWAY.isRunning(home)
        ? GatewayClient.status().path("mcp_url").asText()
        : serve.originOn(serve.port()) + "/mcp";
  }

  static final class ClientNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Stream.of(Client.values()).map(Client::toString).iterator();
    }
  }
}
