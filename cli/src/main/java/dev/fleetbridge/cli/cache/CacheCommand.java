package dev.fleetbridge.cli.cache;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.mcp.RpcRequest;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/**
 * Records what a gateway, a device, a document parser, a call and any other short command load, in
 * a cache for each. A JVM loads all of its cache at start, so one cache for all would slow the
 * smaller ones.
 */
@Command(
    description = {
      "Build the caches that make every start faster.",
      "./fleetbridge does this after each build. It runs a fleet in a temporary folder, on loopback."
    })
public final class CacheCommand implements Callable<Integer> {
  private static final int READS = 3000;
  private static final int OTHER_CALLS = 20;
  private static final Pattern MCP_URL = Pattern.compile("http://\\S+/mcp");

  public CacheCommand() {}

  @Override
  public Integer call() throws Exception {
    try (var rehearsal = new Rehearsal()) {
      PracticeTree.plantIn(rehearsal.root());
      String[] access = {"--root", rehearsal.root().toString(), "--write", "--commands"};
      Rehearsal.Run gateway =
          rehearsal.record(
              "gateway", "gateway", with(access, "up", "--port", "0", "--device-port", "0"));
      Rehearsal.Run parser = rehearsal.recordParser();
      Matcher url = MCP_URL.matcher(gateway.awaitOutput("is up."));
      String token = rehearsal.ask("gateway", "token", "create", "rehearsal");
      Rehearsal.Run device =
          rehearsal.record(
              "device",
              "device",
              with(access, "join", rehearsal.ask("gateway", "invite", "device")));
      device.awaitOutput("Connected to");
      if (url.find()) {
        exercise(URI.create(url.group()), token);
      }
      Rehearsal.Run call = rehearsal.record("call", "gateway", "call", "read_file", "path=a.txt");
      rehearsal.record("client", "gateway", "token", "create", "other").keep();
      call.keep();
      device.stop();
      gateway.stop();
      parser.keep();
      device.keep();
      gateway.keep();
    }
    return 0;
  }

  private static String[] with(String[] flags, String... command) {
    return Stream.concat(Stream.of(command), Stream.of(flags)).toArray(String[]::new);
  }

  private static void exercise(URI endpoint, String token)
      throws IOException, InterruptedException {
    try (var http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build()) {
      var request =
          HttpRequest.newBuilder(endpoint)
              .header("Authorization", "Bearer " + token)
              .header("Content-Type", "application/json")
              .header("Accept", "application/json, text/event-stream");
      for (ObjectNode message : messages()) {
        http.send(
            request
                .POST(HttpRequest.BodyPublishers.ofString(message.put("id", 1).toString()))
                .build(),
            HttpResponse.BodyHandlers.discarding());
      }
    }
  }

  private static List<ObjectNode> messages() {
    var messages =
        new ArrayList<>(
            List.of(
                RpcRequest.notification("initialize", Json.object()),
                RpcRequest.notification("tools/list", Json.object())));
    for (String tree : List.of(PracticeTree.UNINDEXED, PracticeTree.INDEXED)) {
      Map<String, String> search = Map.of("path", tree, "pattern", PracticeTree.RARE_TEXT);
      messages.addAll(Collections.nCopies(OTHER_CALLS, toolCall("device", "search_code", search)));
    }
    for (String device : List.of("local", "device")) {
      for (int i = 0; i < OTHER_CALLS; i++) {
        messages.add(
            toolCall(
                device,
                "write_file",
                Map.of(
                    "path", "a.txt", "content", "one\n".repeat(500) + "two\n", "mode", "rewrite")));
        messages.add(
            toolCall(
                device,
                "edit_block",
                Map.of("path", "a.txt", "old_string", "two", "new_string", "three")));
        messages.add(toolCall(device, "list_directory", Map.of("path", ".")));
        messages.add(toolCall(device, "search_code", Map.of("path", ".", "pattern", "three")));
        messages.add(toolCall(device, "search_files", Map.of("path", ".", "pattern", "*.txt")));
      }
      messages.add(toolCall(device, "run_command", Map.of("command", "echo")));
      messages.addAll(
          Collections.nCopies(READS / 2, toolCall(device, "read_file", Map.of("path", "a.txt"))));
    }
    return messages;
  }

  private static ObjectNode toolCall(String device, String tool, Map<String, String> arguments) {
    return RpcRequest.notification(
        "tools/call",
        Json.object()
            .put("name", tool)
            .set("arguments", ((ObjectNode) Json.tree(arguments)).put("device", device)));
  }
}
