package dev.fleetbridge.cli.browser;

import static dev.fleetbridge.cli.fixtures.Machine.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.protocol.Json;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;

/** A person's browser with the extension loaded. The person works it through its debugging port. */
final class Chromium implements AutoCloseable {
  private final Path folder;
  private final Process process;
  private final String address;

  Chromium(Path folder, Path extension) throws IOException {
    this.folder = folder;
    ObjectNode preferences = Json.object();
    preferences
        .putObject("download")
        .put("default_directory", Files.createDirectories(downloads()).toString());
    Machine.write(folder.resolve("profile/Default/Preferences"), preferences.toString());
    var command =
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
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
                "--window-size=1200,800",
                "--remote-debugging-port=0",
                "--user-data-dir=" + folder.resolve("profile"),
                "--load-extension=" + extension));
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox");
    }
    command.add("about:blank");
    var launch =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile());
    launch.environment().putAll(Map.of("HOME", folder.toString(), "TMPDIR", folder.toString()));
    process = launch.start();
    Path port = folder.resolve("profile/DevToolsActivePort");
    eventually().until(() -> Files.exists(port) && Machine.read(port).contains("\n"));
    address = "http://127.0.0.1:" + Machine.read(port).lines().findFirst().orElseThrow();
  }

  Path downloads() {
    return folder.resolve("downloads");
  }

  /** Opens a tab in front, and waits until it has loaded. */
  Tab open(String url) {
    var request =
        HttpRequest.newBuilder(URI.create(address + "/json/new?" + URLEncoder.encode(url, UTF_8)))
            .PUT(HttpRequest.BodyPublishers.noBody());
    var tab = new Tab(Json.parse(RawMcp.send(request.build()).join().body().getBytes(UTF_8)));
    tab.awaitTrue("location.href != 'about:blank' && document.readyState == 'complete'");
    return tab;
  }

  Tab showing(String urlPart) {
    String all =
        RawMcp.send(HttpRequest.newBuilder(URI.create(address + "/json/list")).build())
            .join()
            .body();
    return new Tab(
        Json.parse(all.getBytes(UTF_8))
            .valueStream()
            .filter(target -> target.path("url").asText().contains(urlPart))
            .findFirst()
            .orElseThrow());
  }

  record Tab(JsonNode target) {
    JsonNode evaluate(String script) {
      var reply = new CompletableFuture<String>();
      var listener =
          new WebSocket.Listener() {
            private final StringBuilder text = new StringBuilder();

            @Override
            public CompletionStage<?> onText(WebSocket socket, CharSequence part, boolean last) {
              text.append(part);
              if (last) {
                reply.complete(text.toString());
              }
              socket.request(1);
              return null;
            }
          };
      WebSocket socket =
          RawMcp.HTTP
              .newWebSocketBuilder()
              .buildAsync(URI.create(target.path("webSocketDebuggerUrl").asText()), listener)
              .join();
      ObjectNode command = Json.object().put("id", 1).put("method", "Runtime.evaluate");
      command
          .putObject("params")
          .put("expression", script)
          .put("returnByValue", true)
          .put("awaitPromise", true);
      try {
        socket.sendText(command.toString(), true).join();
        return Json.parse(
                reply
                    .orTimeout(Machine.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                    .join()
                    .getBytes(UTF_8))
            .at("/result/result/value");
      } finally {
        socket.abort();
      }
    }

    void awaitTrue(String script) {
      eventually().alias(script).until(() -> evaluate(script).asBoolean());
    }
  }

  @Override
  public void close() {
    List<ProcessHandle> family = process.descendants().toList();
    process.destroyForcibly().onExit().join();
    family.forEach(ProcessHandle::destroyForcibly);
  }
}
