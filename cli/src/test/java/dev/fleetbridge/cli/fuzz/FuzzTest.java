package dev.fleetbridge.cli.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.nodes.DeviceWiring;
import dev.fleetbridge.device.DeviceNode;
import dev.fleetbridge.gateway.routes.DirectCalls;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.policy.Selector;
import dev.fleetbridge.policy.commands.Argv;
import dev.fleetbridge.policy.commands.CommandRisks;
import dev.fleetbridge.policy.commands.Shell;
import dev.fleetbridge.protocol.Invite;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.link.Chunk;
import dev.fleetbridge.protocol.link.Credit;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.protocol.link.StatusQuery;
import dev.fleetbridge.protocol.mcp.RpcError;
import dev.fleetbridge.protocol.mcp.RpcRequest;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.link.Frames;
import dev.fleetbridge.runtime.link.SocketLink;
import dev.fleetbridge.runtime.link.Wire;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Each parser either accepts a damaged input or refuses it in its own way. For a longer run: {@code
 * -Dfuzz.rounds=N -Dfuzz.seed=N}.
 */
class FuzzTest {
  private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 600);
  private static final long SEED = Long.getLong("fuzz.seed", 1);

  @TempDir Path folder;

  private interface Parser {
    /** Whether the input was accepted. */
    boolean accepts(byte[] input) throws Exception;
  }

  @Test
  void json_rpc_and_tool_arguments() {
    fuzz(
        texts(
            "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"read_file\",\"arguments\":{\"path\":\"a\",\"offset\":-3}}}",
            "{\"jsonrpc\":\"2.0\",\"id\":\"x\",\"method\":\"tools/call\",\"params\":{\"name\":\"apply_patch\",\"arguments\":{\"operations\":[{\"op\":\"create\",\"path\":\"b\",\"content\":\"c\"}]}}}",
            "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":7,\"_meta\":{}}}"),
        input -> {
          try {
            RpcRequest.of(RpcRequest.parse(input))
                .ifPresent(
                    request ->
                        ToolCatalog.find(request.params().path("name").asText())
                            .ifPresent(tool -> tool.bind(request.params().path("arguments"))));
            return true;
          } catch (RpcError malformed) {
            return false;
          }
        });
  }

  @Test
  void link_frames() throws IOException {
    byte[] inner = call("c3", "read_file", Map.of("path", "a.txt")).toByteArray();
    var stream = new ByteArrayOutputStream();
    Frames.write(
        stream,
        List.of(
            call("c1", "list_directory", Map.of("path", ".")),
            Frame.newBuilder().setStatusQuery(StatusQuery.newBuilder().setId("c2")).build(),
            Frame.newBuilder().setCredit(Credit.newBuilder().setChunks(4)).build(),
            Frame.newBuilder()
                .setChunk(Chunk.newBuilder().setData(ByteString.copyFrom(inner)).setLast(true))
                .build()));
    try (DeviceNode device = device()) {
      fuzz(
          List.of(stream.toByteArray()),
          input -> {
            var received = new AtomicInteger();
            try (var unconnected = new Socket()) {
              new SocketLink(
                      new Wire(
                          unconnected,
                          new ByteArrayInputStream(input),
                          OutputStream.nullOutputStream()),
                      SocketLink.SILENCE_LIMIT)
                  .run(
                      frame -> {
                        device.receive(frame);
                        received.incrementAndGet();
                      },
                      Thread.ofVirtual().factory());
            }
            return received.get() == 3;
          });
    }
  }

  @Test
  void patches() throws IOException {

    try (DeviceNode device = device()) {
      var calls = new DirectCalls(device, "fuzzer");
      fuzz(
          texts(
              "--- a/a.txt\n+++ b/a.txt\n@@ -1,3 +1,3 @@\n one\n-two\n+2\n three\n\\ No newline at end of file\n",
              "diff --git a/a.txt b/b.txt\nrename from a.txt\nrename to b.txt\n--- /dev/null\n+++ \"b/n\\303\\251w\"\n@@ -0,0 +1 @@\n+new\n",
              "*** Begin Patch\n*** Update File: a.txt\n@@ one\n-two\n+2\n*** Add File: c.txt\n+c\n*** End Patch\n"),
          input -> {
            Reply reply =
                calls
                    .send(
                        calls.prepare(
                            "apply_patch",
                            Map.of("diff", new String(input, UTF_8), "dry_run", true)))
                    .join();
            assertThat(reply.getFailure().getCode()).isNotEqualTo("INTERNAL");
            return !reply.hasFailure();
          });
    }
    assertThat(folder.resolve("root/a.txt")).hasContent("one\ntwo\nthree");
  }

  @Test
  void selectors() {
    fuzz(
        texts("*", "laptop,web-1", "os=linux,env=prod,env=test"),
        input -> Selector.of(List.of(new String(input, UTF_8))) != null);
  }

  @Test
  void invites() {
    var invite =
        new Invite("gateway.example", 8792, "ab".repeat(32), "cd".repeat(Invite.SECRET_BYTES));
    fuzz(
        texts(invite.encode()),
        input -> {
          assertThat(Invite.decode(new String(input, UTF_8)))
              .as("damage never makes another invite")
              .isEqualTo(invite);
          return true;
        });
  }

  @Test
  void command_lines() {
    var risks = new CommandRisks(true, path -> path.contains(".git"));
    fuzz(
        texts(
            "git -C 'a b' push --force origin \"main\"",
            "sudo env A=1 sh -c 'rm -rf \"$(pwd)/x\"' | tee `id` > .git/config 2>&1 && npm i",
            "cat <<EOF\n$HOME\nEOF\nfind . -exec rm {} \\;",
            "powershell -Command \"Remove-Item -Recurse C:\\x\" ^& del /s %TEMP%"),
        input -> {
          String line = new String(input, UTF_8);
          for (Shell.Dialect dialect : Shell.Dialect.values()) {
            assertThat(risks.of(line, dialect)).isNotNull();
          }
          List<String> words = Argv.parse(line, false);
          assertThat(Argv.parse(Argv.line(words), false)).isEqualTo(words);
          return true;
        });
  }

  private static void fuzz(List<byte[]> seeds, Parser parser) {
    var mutations = new Mutations(SEED, seeds);
    var outcomes = new HashSet<Boolean>();
    for (int round = 0; round < ROUNDS; round++) {
      byte[] input = mutations.next();
      try {
        outcomes.add(parser.accepts(input));
      } catch (Refusal refusal) {
        assertThat(refusal.problem().remedy()).isNotBlank();
        outcomes.add(false);
      } catch (Exception | StackOverflowError | AssertionError fault) {
        throw new AssertionError(
            "Round " + round + ", input in base64: " + Base64.getEncoder().encodeToString(input),
            fault);
      }
    }
    assertThat(outcomes).as("the damage is neither always fatal nor always harmless").hasSize(2);
  }

  private DeviceNode device() throws IOException {
    Machine.write(folder.resolve("root/a.txt"), "one\ntwo\nthree");
    ObjectNode keys = Json.object();
    keys.putObject("filesystem").putArray("writable_roots").add(folder.resolve("root").toString());
    return DeviceWiring.start(
        "fuzzed", Shapes.read(DevicePolicy.class, keys), new Home(folder.resolve("home")));
  }

  private static Frame call(String id, String tool, Map<String, Object> arguments) {
    return Frame.newBuilder()
        .setCall(
            Call.newBuilder()
                .setId(id)
                .setTool(tool)
                .setArguments(ByteString.copyFrom(Json.bytes(new TreeMap<>(arguments))))
                .setCallerId("fuzzer")
                .setProfile("full")
                .setReplyWithinMillis(30_000))
        .build();
  }

  private static List<byte[]> texts(String... texts) {
    return Stream.of(texts).map(text -> text.getBytes(UTF_8)).toList();
  }
}
