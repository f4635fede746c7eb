package dev.fleetbridge.device.calls;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.device.TestDevice;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.tools.ToolCall;
import dev.fleetbridge.protocol.tools.ToolResult;
import dev.fleetbridge.protocol.tools.commands.RunCommand;
import dev.fleetbridge.protocol.tools.files.ReadFile;
import dev.fleetbridge.runtime.config.Home;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CallDeskTest {
  @TempDir Path home;
  @AutoClose private TestDevice device;
  private final BlockingQueue<Job> submitted = new LinkedBlockingQueue<>();

  private record Said(String words) implements ToolResult {
    @Override
    public String render() {
      return words;
    }
  }

  /** Leaves each job for the test to answer. */
  private record Held<T extends ToolCall>(Class<T> tools, BlockingQueue<Job> jobs)
      implements Capability<T> {
    @Override
    public boolean offers(Class<? extends T> tool) {
      return true;
    }

    @Override
    public void submit(T call, Job job) {
      jobs.add(job);
    }
  }

  @BeforeEach
  void start() {
    device =
        TestDevice.start(
            home,
            "",
            (_, _) ->
                List.of(
                    new Held<>(RunCommand.class, submitted),
                    new Held<>(ReadFile.class, submitted)));
  }

  @Test
  void a_change_is_on_record_before_its_worker_sees_it() throws Exception {
    var call = command().send();
    submitted.take();

    assertThat(Files.readString(home.resolve("audit/device.jsonl")))
        .contains("\"event\":\"started\",\"request_id\":\"" + call.id());
  }

  @Test
  void nothing_changes_and_nothing_is_read_out_while_the_log_cannot_be_written() throws Exception {
    Path log = home.resolve("audit/device.jsonl");
    Files.delete(log);
    Files.createDirectory(log);

    assertThat(command().problem().code()).isEqualTo(ErrorCode.AUDIT_FAILED);
    assertThat(submitted).isEmpty();
    var read = device.call("read_file", "path", "a").send();
    submitted.take().answer(new Said("content"));
    assertThat(read.problem().code()).isEqualTo(ErrorCode.AUDIT_FAILED);

    Files.delete(log);
    assertThat(finish(command(), "ran").text()).isEqualTo("ran");
  }

  @Test
  void a_call_that_outlives_its_reply_gives_its_result_later_and_only_to_its_caller()
      throws Exception {
    var slow = device.call("read_file", "path", "a").within(Duration.ofMillis(1));
    assertThat(slow.problem())
        .satisfies(problem -> assertThat(problem.render()).contains("STILL_RUNNING", slow.id()));
    assertThat(
            device
                .call("get_call_result", "call_id", slow.id(), "wait_seconds", 0)
                .problem()
                .code())
        .isEqualTo(ErrorCode.STILL_RUNNING);

    submitted.take().answer(new Said("late"));

    assertThat(device.call("get_call_result", "call_id", slow.id()).text()).isEqualTo("late");
    assertThat(device.call("get_call_result", "call_id", slow.id()).by("mallory").problem().code())
        .isEqualTo(ErrorCode.OUTCOME_UNKNOWN);
  }

  @Test
  void a_cancel_that_overtakes_its_call_keeps_it_from_running() {
    var call = command();
    call.cancel();

    assertThat(call.problem().code()).isEqualTo(ErrorCode.NOT_RUN);
    assertThat(submitted).isEmpty();
  }

  @Test
  void a_gateway_can_narrow_the_profile_and_cannot_widen_it() throws Exception {
    assertThat(command().underGatewayProfile(Profile.STRICT).problem().code())
        .isEqualTo(ErrorCode.POLICY_DENIED);

    command().underGatewayProfile(Profile.FULL).send();
    assertThat(submitted.take().profile()).isEqualTo(Profile.BALANCED);
  }

  @Test
  void the_device_checks_tools_and_arguments_for_itself() {
    assertThat(device.call("write_file", "path", "a").problem().code())
        .isEqualTo(ErrorCode.TOOL_DISABLED);
    assertThat(device.call("read_file", "path", "a", "limit", 1).problem().message())
        .contains("Unknown argument 'limit'", "length");
  }

  @Test
  void a_paused_device_refuses_until_it_is_resumed() throws Exception {
    Path marker = Files.createFile(new Home(home).pauseMarker());
    assertThat(command().problem().code()).isEqualTo(ErrorCode.DEVICE_PAUSED);

    Files.delete(marker);
    assertThat(finish(command(), "ran").text()).isEqualTo("ran");
  }

  @Test
  void one_caller_cannot_take_every_place() throws Exception {
    for (int i = 0; i < Ledger.MAX_RUNNING_PER_CALLER; i++) {
      device.call("read_file", "path", "a").send();
    }
    submitted.clear();

    assertThat(command().problem().code()).isEqualTo(ErrorCode.BUSY);
    assertThat(finish(command().by("bob"), "ran").text()).isEqualTo("ran");
  }

  private TestDevice.Pending command() {
    return device.call("run_command", "command", "true");
  }

  private TestDevice.Pending finish(TestDevice.Pending call, String words)
      throws InterruptedException {
    call.send();
    submitted.take().answer(new Said(words));
    return call;
  }
}
