package dev.fleetbridge.cli.tunnel;

import static dev.fleetbridge.cli.GatewayClient.TOKEN_VARIABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.cli.GatewayClient;
import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.gateway.oauth.RedirectRule;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.mcp.RpcRequest;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.StoredSecrets;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = {
      "Serve MCP through OpenAI's Secure MCP Tunnel, with no inbound port.",
      "It needs the tunnel's API key in $CONTROL_PLANE_API_KEY, and in $FLEETBRIDGE_TOKEN the token that it acts as.",
      "`fleetbridge secret set` can store either."
    })
public final class TunnelCommand implements Callable<Integer> {
  static final String KEY_VARIABLE = "CONTROL_PLANE_API_KEY";

  private static final Duration CONNECT_LIMIT = Duration.ofSeconds(10);
  private static final int MAX_CHANNELS = 32;

  @Parameters(paramLabel = "TUNNEL_ID")
  private String id = "";

  @Option(
      names = "--channel",
      paramLabel = "NAME=URL",
      description = "Send a channel to this MCP URL. Default: main, to this machine's gateway.")
  private Map<String, String> channels = new LinkedHashMap<>();

  @Option(names = "--service", paramLabel = "URL", description = "Default: ${DEFAULT-VALUE}.")
  private String service = "https://api.openai.com";

  public TunnelCommand() {}

  @Override
  public Integer call() throws Exception {
    String key = secretIn(KEY_VARIABLE, "Set it to the API key of the tunnel.");
    String token =
        secretIn(
            TOKEN_VARIABLE,
            "Set it to a token from `fleetbridge token create NAME`. It bounds what the tunnel may do.");
    String url =
        checked(service.replaceFirst("/+$", "")) + "/v1/tunnels/" + URLEncoder.encode(id, UTF_8);
    var http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_LIMIT)
            .build();
    var relay = new Relay(http, targets(), token);
    for (var channel : relay.channels().entrySet()) {
      probe(relay, channel.getKey());
      Terminal.guide("Channel %s goes to %s.".formatted(channel.getKey(), channel.getValue()));
    }
    Terminal.guide("Polling " + url + ".");
    throw new Refusal(
        new Tunnel(new TunnelService(http, url, key, relay.channels().keySet()), relay).run());
  }

  private Map<String, URI> targets() throws IOException, GeneralSecurityException {
    if (channels.size() > MAX_CHANNELS
        || !channels.keySet().stream().allMatch(name -> name.matches("[a-z0-9_-]{1,64}"))) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "Those channels cannot be served.",
          "Give up to " + MAX_CHANNELS + ", each named with small letters, digits, - and _.");
    }
    var targets = new LinkedHashMap<String, URI>();
    if (!channels.containsKey(Errand.MAIN_CHANNEL)) {
      targets.put(Errand.MAIN_CHANNEL, URI.create(runningGateway()));
    }
    channels.forEach((name, url) -> targets.put(name, checked(url)));
    return targets;
  }

  private static String runningGateway() throws IOException, GeneralSecurityException {
    JsonNode status = GatewayClient.status();
    if (!status.path("running").asBoolean()) {
      throw new Refusal(
          ErrorCode.GATEWAY_UNREACHABLE,
          "No gateway is running on this machine.",
          "Start it with `fleetbridge up`, or name one with --channel main=URL.");
    }
    return checked(status.path("mcp_url").asText()).toString();
  }

  /** A wrong token or URL is found now, and not by the first conversation. */
  private static void probe(Relay relay, String channel) throws InterruptedException {
    ObjectNode command = Json.object().put("channel", channel);
    command.set("jsonrpc", RpcRequest.notification("ping", Json.object()).put("id", 0));
    ObjectNode response = relay.carry(Errand.of(command, System.nanoTime()), _ -> {});
    int status = response.path("resp_code").asInt();
    if (status != 200) {
      throw new Refusal(
          status == 401
              ? tokenRefused()
              : new Problem(
                  ErrorCode.GATEWAY_UNREACHABLE,
                  "%s does not serve MCP (status %d)."
                      .formatted(relay.channels().get(channel), status),
                  "Check that the gateway runs, the URL, and that its certificate holds that name."));
    }
  }

  static Problem tokenRefused() {
    return new Problem(
        ErrorCode.UNAUTHORIZED,
        "The gateway refuses the token in $" + TOKEN_VARIABLE + ".",
        "Make one with `fleetbridge token create NAME`, and start the tunnel again.");
  }

  /** Secrets go to these addresses, so they get the rule that OAuth's redirects have. */
  private static URI checked(String url) {
    if (!RedirectRule.ANY_HOST.allows(url)) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "A secret cannot be sent to " + Names.quote(url) + ".",
          "Give --service and --channel an https:// URL, or an http:// one on loopback.");
    }
    return URI.create(url);
  }

  private static String secretIn(String variable, String remedy) throws IOException {
    String secret = new StoredSecrets(Home.fromEnvironment()).variableOrStored(variable).strip();
    if (!secret.matches("[!-~]+")) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT, "$" + variable + " is not set to one word.", remedy);
    }
    return secret;
  }
}
