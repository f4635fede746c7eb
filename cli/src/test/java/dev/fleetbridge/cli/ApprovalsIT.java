package dev.fleetbridge.cli;

import static dev.fleetbridge.cli.fixtures.RawMcp.approvalIn;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.cli.fixtures.TestFleet;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.control.ControlAddress;
import dev.fleetbridge.runtime.control.ControlAnswer;
import dev.fleetbridge.runtime.control.ControlRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** A risky call on a remote device, from the model's request to the owner's answer. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ApprovalsIT {
  @AutoClose private TestFleet fleet;
  private RawMcp client;
  private Machine owner;
  private Path root;

  @BeforeAll
  void start(@TempDir Path folder) {
    fleet = new TestFleet(folder).up("--no-local");
    fleet.join("laptop", "--write", "--commands", "--no-sandbox");
    client = fleet.client(fleet.token("claude"), "/mcp?toolsets=all");
    owner = fleet.owner();
    root = fleet.machine("laptop").root();
  }

  @Test
  void an_approval_covers_one_run_of_exactly_that_call_by_that_caller() {
    String id = approvalIn(appendToBashrc(client, "one\n").join().refusal());
    assertThat(owner.run("approvals", "--json").json())
        .anyMatch(pending -> pending.path("id").asText().equals(id));
    owner.run("approve", id).data();

    assertThat(approvalIn(appendToBashrc(client, "another\n").join().refusal())).isNotEqualTo(id);
    assertThat(
            approvalIn(
                appendToBashrc(fleet.client(fleet.token("other")), "one\n").join().refusal()))
        .isNotEqualTo(id);
    assertThat(root.resolve(".bashrc")).doesNotExist();
    var racing = Stream.generate(() -> appendToBashrc(client, "one\n")).limit(8).toList();

    assertThat(racing.stream().map(CompletableFuture::join).filter(answer -> !answer.isError()))
        .hasSize(1);
    assertThat(root.resolve(".bashrc")).hasContent("one");
  }

  @Test
  void the_owner_sees_what_will_run_with_nothing_hidden_and_a_denial_sticks() {
    String command = "rm -rf build #\r" + Character.toString(0x1b) + "[2Kls";
    String id = approvalIn(client.call("run_command", "command", command).refusal());

    assertThat(owner.run("approvals").data())
        .contains(
            id + "  asked by claude",
            "run_command on laptop",
            "command: rm -rf build #\\r\\u{1b}[2Kls");
    owner.run("deny", id).data();

    assertThat(client.call("run_command", "command", command).refusal())
        .startsWith("APPROVAL_DENIED");
    assertThat(owner.run("approve", id).refusal()).startsWith("NOT_FOUND");
  }

  @Test
  void a_rewrite_is_shown_as_a_diff_to_the_owner_and_not_to_the_caller() {
    Machine.write(root.resolve(".zshrc"), "kept\nold line\n");

    String refusal =
        client
            .call("write_file", "path", ".zshrc", "content", "kept\nnew line\n", "mode", "rewrite")
            .refusal();

    assertThat(refusal).startsWith("APPROVAL_REQUIRED").doesNotContain("old line");
    assertThat(owner.run("approvals").data())
        .contains("|  kept\n    | -old line\n    | +new line\n");
  }

  @Test
  void the_owner_can_allow_an_action_for_a_time() {
    String id = approvalIn(client.call("run_command", "command", "rm -rf cache").refusal());
    assertThat(owner.run("approve", id, "--for", "soon").refusal()).contains("such as 30m");
    owner.run("approve", id, "--for", "30m").data();

    for (int run = 0; run < 2; run++) {
      Machine.write(root.resolve("cache/entry"), "");
      client.call("run_command", "command", "rm -rf cache").text();
      assertThat(root.resolve("cache")).doesNotExist();
    }
  }

  @Test
  void watching_prompts_for_each_request_as_it_arrives() {
    owner
        .run("approvals", "--json")
        .json()
        .forEach(earlier -> owner.run("deny", earlier.path("id").asText()).data());
    Machine.Running watch = owner.start("approvals", "--watch").awaitLog("Waiting");
    String id = approvalIn(client.call("run_command", "command", "rm -rf watched").refusal());

    watch.awaitLog("Approve " + id + "?").type("y");
    watch.awaitLog("Approved once").stop();

    client.call("run_command", "command", "rm -rf watched").text();
  }

  @Test
  void a_batch_is_approved_together_and_leaves_out_what_needs_no_approval() {
    List<String> commands = List.of("rm -rf first", "echo harmless", "rm -rf second");
    var actions =
        commands.stream()
            .map(command -> Map.of("tool", "run_command", "arguments", Map.of("command", command)))
            .toList();

    String asked = client.call("request_approval", "reason", "Tidy up.", "actions", actions).text();
    assertThat(asked).contains("2 call(s)");
    owner.run("approve", approvalIn(asked)).data();

    commands.forEach(command -> client.call("run_command", "command", command).text());
    assertThat(client.call("run_command", "command", "rm -rf first").refusal())
        .startsWith("APPROVAL_REQUIRED");
  }

  @Test
  void explain_risk_tells_the_decision_and_runs_nothing() {
    Machine.write(root.resolve("kept/file"), "");

    assertThat(client.call("explain_risk", "action", "rm -rf kept").text())
        .startsWith("NEEDS_APPROVAL [destructive_command]");
    assertThat(client.call("explain_risk", "action", "mkfs.ext4 /dev/no-such-disk").text())
        .startsWith("BLOCKED [catastrophic]");
    assertThat(
            client
                .call(
                    "explain_risk",
                    "tool",
                    "write_file",
                    "arguments",
                    Map.of("path", "new.txt", "content", "x"))
                .text())
        .startsWith("ALLOWED");
    assertThat(root.resolve("kept/file")).exists();
    assertThat(root.resolve("new.txt")).doesNotExist();
    assertThat(client.call("runtime_metrics").text())
        .contains("explain_risk: 3 calls, 0 failed")
        .doesNotContain("kept");
  }

  @Test
  void neither_a_token_nor_the_built_in_one_can_act_as_the_owner() throws IOException {
    ControlAddress control = ControlAddress.find(new Home(owner.home())).orElseThrow();

    assertThat(client.toolNames())
        .noneMatch(name -> name.startsWith("approve") || name.contains("token"));
    assertThat(listApprovals(control, client.token()).guidance()).startsWith("UNAUTHORIZED");
    assertThat(listApprovals(control, control.builtInToken()).guidance())
        .startsWith("UNAUTHORIZED");
    assertThat(listApprovals(control, control.ownerSecret()).ok()).isTrue();
  }

  private static ControlAnswer listApprovals(ControlAddress control, String credential)
      throws IOException {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), control.port())) {
      new ControlRequest(ControlRequest.Kind.OWNER, credential, false, "ListApprovals", Map.of())
          .write(socket.getOutputStream());
      return ControlAnswer.read(socket.getInputStream());
    }
  }

  private static CompletableFuture<RawMcp.Answer> appendToBashrc(RawMcp caller, String line) {
    return caller.callLater("write_file", "path", ".bashrc", "content", line, "mode", "append");
  }
}
