package dev.fleetbridge.cli.cluster;

import static dev.fleetbridge.cli.cluster.ThreeGateways.cluster;
import static dev.fleetbridge.cli.cluster.ThreeGateways.isRunning;
import static dev.fleetbridge.cli.cluster.ThreeGateways.processOf;
import static dev.fleetbridge.cli.cluster.ThreeGateways.root;
import static dev.fleetbridge.cli.cluster.ThreeGateways.second;
import static dev.fleetbridge.cli.cluster.ThreeGateways.third;
import static dev.fleetbridge.cli.cluster.ThreeGateways.waitingCommand;
import static dev.fleetbridge.cli.fixtures.Machine.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.Sha256;
import dev.fleetbridge.protocol.mcp.Revisions;
import dev.fleetbridge.protocol.mcp.RpcRequest;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Calls whose client and device are on different gateways. */
interface CrossingPromises {
  @Test
  default void twenty_megabytes_of_writes_and_twenty_of_replies_cross_between_gateways_intact()
      throws IOException {
    var random = new Random(1);
    byte[] picture = new byte[5_000_000];
    random.nextBytes(picture);
    System.arraycopy(HexFormat.of().parseHex("89504e470d0a1a0a"), 0, picture, 0, 8);
    Files.write(root.resolve("large.png"), picture);
    String encoded = Base64.getEncoder().encodeToString(picture);
    String text = (encoded + encoded + encoded).substring(0, Limits.MESSAGE_BYTES - 1024);

    var largest = second.callLater("write_file", "device", "laptop", "path", "x", "content", text);
    var writes = new HashMap<String, CompletableFuture<RawMcp.Answer>>();
    for (String name : List.of("a", "b", "c")) {
      writes.put(
          name,
          third.callLater("write_file", "device", "laptop", "path", name, "content", encoded));
    }
    var reads =
        Stream.generate(
                () -> second.callLater("read_file", "device", "laptop", "path", "large.png"))
            .limit(4)
            .toList();

    // The largest message reaches the device, whose own limit on one write is lower.
    assertThat(largest.join().refusal()).contains("The content is " + text.length() + " bytes");
    for (String name : writes.keySet()) {
      writes.get(name).join().text();
      assertThat(Sha256.hex(Machine.read(root.resolve(name)))).isEqualTo(Sha256.hex(encoded));
    }
    for (var read : reads) {
      assertThat(Sha256.hex(read.join().result().findPath("data").asText()))
          .isEqualTo(Sha256.hex(encoded));
    }
  }

  @Test
  default void progress_reaches_a_modern_client_and_its_hanging_up_cancels_the_call()
      throws Exception {
    ObjectNode call = RawMcp.modern(waitingCommand("modern"));
    call.withObject("/params/_meta").put("progressToken", "p");
    HttpRequest request =
        second.request(
            call.toString(),
            "MCP-Protocol-Version",
            Revisions.MODERN,
            "Mcp-Method",
            "tools/call",
            "Mcp-Name",
            "run_command");

    try (Stream<String> events =
        RawMcp.HTTP.send(request, HttpResponse.BodyHandlers.ofLines()).body()) {
      assertThat(events.anyMatch(line -> line.contains("notifications/progress"))).isTrue();
      assertThat(processOf("modern").isAlive()).isTrue();
    }

    eventually().until(() -> !isRunning("modern"));
  }

  @Test
  default void a_legacy_cancel_that_lands_on_another_gateway_ends_only_its_own_session_s_call() {
    var mine =
        RawMcp.send(second.request(waitingCommand("mine").toString(), "Mcp-Session-Id", "mine"));
    var theirs =
        RawMcp.send(
            second.request(waitingCommand("theirs").toString(), "Mcp-Session-Id", "theirs"));
    processOf("mine");
    processOf("theirs");

    third.post(
        RpcRequest.notification("notifications/cancelled", Json.object().put("requestId", 7))
            .toString(),
        "Mcp-Session-Id",
        "mine");

    assertThat(mine.join().body()).doesNotContain("result");
    eventually().until(() -> !isRunning("mine"));
    Machine.write(root.resolve("theirs.go"), "");
    assertThat(theirs.join().body()).contains("finished");
  }

  @Test
  default void the_result_of_a_call_made_on_one_gateway_can_be_fetched_on_another() {
    second.call("write_file", "device", "laptop", "path", "fetched.txt", "content", "x").text();
    String id =
        eventually()
            .until(
                () ->
                    Pattern.compile("(laptop_\\p{XDigit}{16}).*fetched.txt")
                        .matcher(
                            cluster
                                .gateway(2)
                                .machine
                                .run("audit", "--json")
                                .data()
                                .replace("},{", "\n")),
                Matcher::find)
            .group(1);

    assertThat(third.call("get_call_result", "call_id", id).text()).contains("fetched.txt");
  }
}
