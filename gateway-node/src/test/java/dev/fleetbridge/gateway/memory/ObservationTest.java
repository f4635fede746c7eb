package dev.fleetbridge.gateway.memory;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.fleetbridge.gateway.calls.Action;
import dev.fleetbridge.gateway.calls.Caller;
import dev.fleetbridge.gateway.calls.Seat;
import dev.fleetbridge.gateway.memory.MemoryConfig.Mode;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.gateway.store.Workspace;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.protocol.tools.ToolCall;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.ToolSpec;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ObservationTest {
  private static final Caller CHAT =
      Caller.withAllToolsets(Token.BUILT_IN)
          .at(new Seat(Workspace.of("shop", "laptop", List.of("/shop"), Profile.FULL), "hash"));

  @Test
  void selected_keeps_the_program_and_exit_code_and_nothing_else_of_a_command() {
    assertThat(
            seen(
                Mode.SELECTED,
                "run_command",
                Map.of("command", "curl -H 'X: hunter2' localhost"),
                "exit 7 in 3 ms\nhunter2"))
        .map(Observation::text)
        .contains("run_command curl -> OK, exit 7");
  }

  @Test
  void selected_keeps_the_paths_of_a_patch_and_none_of_its_lines() {
    Observation seen =
        seen(
                Mode.SELECTED,
                "apply_patch",
                Map.of("diff", "--- a/cart.py\n+++ b/cart.py\n@@ -1 +1 @@\n-hunter2\n+hunter3\n"),
                "Applied")
            .orElseThrow();

    assertThat(seen.files()).containsExactly("cart.py");
    assertThat(seen.toString()).doesNotContain("hunter");
  }

  @Test
  void secrets_in_a_decision_are_masked() {
    assertThat(
            seen(
                Mode.SELECTED,
                "decision_log",
                Map.of(
                    "decision",
                    "Use DB_PASSWORD=hunter2",
                    "why",
                    "see\npostgres://me:hunter3@db/x"),
                ""))
        .map(Observation::text)
        .contains("decision_log Use DB_PASSWORD=*** Why: see postgres://me:***@db/x -> OK");
  }

  @Test
  void only_metadata_hears_of_reads_and_it_keeps_no_argument() {
    Map<String, String> read = Map.of("path", "cart.py");

    assertThat(seen(Mode.METADATA, "read_file", read, "text").orElseThrow())
        .returns("read_file -> OK", Observation::text)
        .returns(List.of(), Observation::files);
    assertThat(seen(Mode.SELECTED, "read_file", read, "text")).isEmpty();
    assertThat(seen(Mode.OFF, "delete_file", read, "")).isEmpty();
  }

  private static Optional<Observation> seen(
      Mode mode, String name, Map<String, String> given, String reply) {
    ToolSpec tool = ToolCatalog.find(name).orElseThrow();
    ToolCall call = tool.bind(Json.tree(given));
    return Observation.of(
        mode,
        CHAT,
        Action.of(CHAT.token(), tool, call, Json.tree(given), null),
        Json.object()
            .put("path", given.get("path"))
            .set("command", Json.object().put("program", "curl")),
        Reply.newBuilder().setBody(ByteString.copyFromUtf8(reply)).build(),
        Instant.EPOCH);
  }
}
