package dev.fleetbridge.bench.systems;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Endpoint;
import dev.fleetbridge.bench.measuring.Contest;
import dev.fleetbridge.bench.measuring.Side;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A stdio MCP server behind an HTTP bridge, in one of the ways that the bridge can serve it. */
public record Peer(String name, Endpoint endpoint) {
  /** server-filesystem, once for each way to bridge it. */
  public static List<Peer> filesystem(Lab lab, Path root) throws Exception {
    Path script = lab.peers().resolve("@modelcontextprotocol/server-filesystem/dist/index.js");
    return bridged(lab, "server-filesystem", List.of("node", script, root), Map.of());
  }

  /** server-everything, once for each way to bridge it. */
  public static List<Peer> everything(Lab lab) throws Exception {
    return bridged(lab, "server-everything", everythingCommand(lab), Map.of());
  }

  public static List<?> everythingCommand(Lab lab) {
    return List.of(
        "node",
        lab.peers().resolve("@modelcontextprotocol/server-everything/dist/index.js"),
        "stdio");
  }

  /** Desktop Commander, once for each way to bridge it, with everything that calls out off. */
  public static List<Peer> desktopCommander(Lab lab) throws Exception {
    Path script = lab.peers().resolve("@wonderwhy-er/desktop-commander/dist/index.js");
    return bridged(
        lab,
        "Desktop Commander",
        List.of("node", script, "--no-onboarding"),
        Map.of(
            "DESKTOP_COMMANDER_DISABLE_TELEMETRY", "1",
            "DC_FLAG_URL", "data:application/json,{\"flags\":{}}"));
  }

  private static List<Peer> bridged(
      Lab lab, String server, List<?> command, Map<String, String> variables) throws Exception {
    var all = new HashMap<>(variables);
    all.put("NODE_ENV", "production");
    // Desktop Commander runs python3 on every call, which a version manager's shim makes far
    // slower.
    Path node = Path.of(lab.run("node", "-p", "process.execPath").text().strip());
    all.put("PATH", node.getParent() + ":/usr/bin:/bin");
    var peers = new ArrayList<Peer>();
    for (Bridge bridge : Bridge.values()) {
      int port = Lab.nextPort();
      all.put("HOME", newHome(lab, port).toString());
      lab.serve(lab.command(all, bridge.command(lab.peers(), port, command)))
          .await(bridge.title(), () -> isListening(port));
      peers.add(
          new Peer(server + ", " + bridge.title(), Endpoint.open(port, "/mcp", "", bridge.era())));
    }
    return peers;
  }

  /** Desktop Commanders that share a home slow each other, by locking and watching its config. */
  private static Path newHome(Lab lab, int port) throws IOException {
    Path home = lab.folder("home-" + port);
    // It downloads a browser unless it finds one here.
    Path browser =
        home.resolve(".claude-server-commander/puppeteer-cache/chrome/linux-0/chrome-linux64");
    Files.writeString(Files.createDirectories(browser).resolve("chrome"), "");
    return home;
  }

  private static boolean isListening(int port) throws IOException {
    try {
      new Socket(InetAddress.getLoopbackAddress(), port).close();
      return true;
    } catch (ConnectException notYet) {
      return false;
    }
  }

  public Side side(int clients, Supplier<Call> calls) {
    return endpoint.side(name, clients, calls);
  }

  public static List<Side> sides(List<Peer> peers, int clients, Supplier<Call> calls) {
    return peers.stream().map(peer -> peer.side(clients, calls)).toList();
  }

  /** The one that answers a single client soonest. */
  public static Peer fastest(List<Peer> peers, Contest contest, Supplier<Call> calls)
      throws Exception {
    String winner = contest.times(List.of(), sides(peers, 1, calls)).peer().side();
    return peers.stream().filter(peer -> peer.name.equals(winner)).findAny().orElseThrow();
  }

  /** Leaves out a bridge that starts a server for every call: 32 at once would only waste time. */
  public static List<Peer> canKeepUp(List<Peer> peers, Supplier<Call> calls) throws Exception {
    var medians = new ArrayList<Double>();
    for (Side side : sides(peers, 1, calls)) {
      medians.add(side.round().run(Duration.ofMillis(300)).medianMillis());
    }
    return IntStream.range(0, peers.size())
        .filter(i -> medians.get(i) < 20 * Collections.min(medians))
        .mapToObj(peers::get)
        .toList();
  }
}
