package dev.fleetbridge.bench.systems;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Caller;
import dev.fleetbridge.bench.client.Check;
import dev.fleetbridge.bench.client.Clients;
import dev.fleetbridge.bench.client.Endpoint;
import dev.fleetbridge.bench.client.Reply;
import dev.fleetbridge.bench.client.StdioClient;
import dev.fleetbridge.bench.client.WrongReply;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A headless Chromium behind an MCP server: ours, or Playwright's. Their tools differ only in name.
 */
public record Surfer(
    String name, Caller caller, String snapshotTool, String idArgument, Pattern id) {
  public static final Pattern OUR_ID = Pattern.compile("\\[([a-z]+\\d+)]");

  /** Through a gateway and a remote device, under the balanced profile. */
  public static Surfer ours(Lab lab) throws Exception {
    var fleet = new Fleet(lab);
    fleet.up(Map.of(), "--no-local");
    fleet.configureRemote("browser:\n  trusted_domains: [127.0.0.1]\n");
    String extension = fleet.onRemote("browser", "setup");
    fleet.enrol(Map.of(), "--root", lab.folder("root"));
    String token = fleet.token("bench", "--scopes", "browser:read,browser:act");
    Endpoint gateway = fleet.connect(token, "?toolsets=browser");
    pair(lab, extension, gateway);
    return new Surfer(
        "ours", new Clients(gateway, 1), "browser_get_accessibility_tree", "element_id", OUR_ID);
  }

  /** Over stdio, which is its fastest way, with no hop, policy or audit. */
  public static Surfer playwright(Lab lab, String... flags) throws Exception {
    int port = Lab.nextPort();
    Program browser = chromium(lab, "--remote-debugging-port=" + port);
    browser.await("Chromium", () -> Files.readString(browser.log()).contains("DevTools listening"));
    var words =
        new ArrayList<Object>(
            List.of(
                "node",
                lab.peers().resolve("@playwright/mcp/cli.js"),
                "--cdp-endpoint",
                "http://127.0.0.1:" + port));
    words.addAll(List.of(flags));
    var server = new StdioClient(lab.start(lab.command(Map.of(), words)).process());
    return new Surfer(
        ("Playwright MCP " + String.join(" ", flags)).strip(),
        server,
        "browser_snapshot",
        "target",
        Pattern.compile("\\[ref=(\\w+)]"));
  }

  /** Starts a Chromium with the extension in this folder, and waits until calls reach it. */
  static void pair(Lab lab, String extension, Endpoint gateway) throws Exception {
    chromium(lab, "--load-extension=" + extension).await("the extension", () -> isPaired(gateway));
  }

  private static boolean isPaired(Endpoint gateway) throws IOException {
    try {
      gateway.call(new Call("browser_list_tabs", Check.contains("tabs")));
      return true;
    } catch (WrongReply notYet) {
      return false;
    }
  }

  private static Program chromium(Lab lab, String flag) throws IOException {
    var words =
        new ArrayList<>(
            List.of(
                "chromium",
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--window-size=1280,800",
                "--user-data-dir=" + lab.folder("chromium-" + Lab.nextPort()),
                flag));
    if (System.getProperty("user.name").equals("root")) {
      words.add("--no-sandbox");
    }
    words.add("about:blank");
    return lab.serve(lab.command(Map.of(), words));
  }

  public Reply visit(String url) throws IOException, InterruptedException {
    return caller.call(new Call("browser_navigate", Check.contains(url), "url", url));
  }

  public Reply snapshot(String expected) throws IOException, InterruptedException {
    return caller.call(new Call(snapshotTool, Check.contains(expected)));
  }

  /** Acts on the element of a snapshot that has this role and name. A later snapshot checks it. */
  public Reply act(String tool, Reply snapshot, String element, Object... arguments)
      throws IOException, InterruptedException {
    Matcher found =
        snapshot
            .text()
            .lines()
            .filter(line -> line.contains(element))
            .map(id::matcher)
            .filter(Matcher::find)
            .findFirst()
            .orElseThrow(() -> new WrongReply(element, snapshot.text()));
    return caller.call(
        new Call(
            tool,
            _ -> {},
            Stream.concat(Stream.of(idArgument, found.group(1)), Stream.of(arguments)).toArray()));
  }
}
