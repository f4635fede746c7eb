package dev.fleetbridge.cli;

import static dev.fleetbridge.cli.fixtures.Machine.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.cli.fixtures.Relay;
import dev.fleetbridge.cli.fixtures.TestFleet;
import dev.fleetbridge.policy.files.PathRules;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Copies between `local` and a laptop whose network can be cut. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CopyIT {
  private static final int BIG_BYTES = 8 << 20;
  private static final Pattern CALL_ID = Pattern.compile("call_id (\\w+)");

  @AutoClose private TestFleet fleet;
  @AutoClose private Relay network;
  private RawMcp client;
  private Path local;
  private Path laptop;

  @BeforeAll
  void start(@TempDir Path folder) throws IOException {
    fleet = new TestFleet(folder);
    Machine.write(fleet.owner().home().resolve("gateway.yaml"), "calls:\n  reply_seconds: 5\n");
    fleet.up("--write");
    network = new Relay(fleet.devicePort());
    fleet.joinWith(network.reroute(fleet.invite("laptop")), "laptop", "--write");
    client = fleet.client(fleet.token("claude"));
    local = fleet.owner().root();
    laptop = fleet.machine("laptop").root();
    byte[] big = new byte[BIG_BYTES];
    new Random(1).nextBytes(big);
    Files.write(local.resolve("big.bin"), big);
    Files.write(laptop.resolve("big.bin"), big);
  }

  @AfterEach
  void reconnect() {
    network.mend();
    eventually()
        .until(() -> !client.call("get_file_info", "device", "laptop", "path", ".").isError());
  }

  @Test
  void a_copy_is_audited_at_all_three_places_with_no_record_for_a_piece() throws IOException {
    String reply = ended(copy(client, "laptop", "big.bin", "local", "audited.bin").join()).text();

    assertThat(reply)
        .contains("sha256=" + Sha256.hex(Files.readAllBytes(local.resolve("big.bin"))));
    List<String> atGateway = audit(fleet.owner());
    assertThat(atGateway).filteredOn(line -> line.contains("audited.bin")).hasSize(4);
    String id =
        Json.parse(
                atGateway.stream()
                    .filter(line -> line.contains("audited.bin"))
                    .findFirst()
                    .orElseThrow()
                    .getBytes(UTF_8))
            .path("request_id")
            .asText();
    assertThat(audit(fleet.machine("laptop")))
        .noneMatch(line -> line.contains("step_"))
        .filteredOn(line -> line.contains(id))
        .singleElement()
        .asString()
        .contains("send_copy", "big.bin", "claude");
    client.call("undo_change").text();
    assertThat(local.resolve("audited.bin")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({"laptop, local", "local, laptop"})
  void a_copy_resumes_where_a_lost_link_left_it(String from, String to) {
    Path arrived = (to.equals("local") ? local : laptop).resolve("resumed.bin");
    network.cutAfter(BIG_BYTES * 3 / 4);
    var copy = copy(client, from, "big.bin", to, "resumed.bin");
    eventually().until(network::isCut);
    assertThat(arrived).doesNotExist();

    // Starting over would not fit in what is now allowed.
    network.cutAfter(BIG_BYTES * 3 / 4);
    network.mend();

    assertThat(ended(copy.join()).text()).startsWith("Copied 1 file");
    assertThat(arrived).hasSameBinaryContentAs(local.resolve("big.bin"));
    network.cutAfter(Long.MAX_VALUE);
  }

  @Test
  @Tag("heavy")
  void a_copy_that_outlasts_its_reply_can_be_cancelled_by_its_id() {
    network.cutAfter(BIG_BYTES / 2);
    String id = idIn(copy(client, "laptop", "big.bin", "local", "cancelled.bin").join().refusal());

    assertThat(ended(client.call("get_call_result", "call_id", id, "cancel", true)).refusal())
        .startsWith("CANCELLED");
    assertThat(local.resolve("cancelled.bin")).doesNotExist();
    assertThat(partials()).isEmpty();
  }

  @Test
  @Tag("heavy")
  void revoking_the_token_ends_its_copy() {
    network.cutAfter(BIG_BYTES / 2);
    var _ = copy(fleet.client(fleet.token("leaver")), "laptop", "big.bin", "local", "revoked.bin");
    eventually().until(() -> network.isCut() && !partials().isEmpty());

    fleet.owner().run("token", "revoke", "leaver").data();
    network.mend();

    eventually().until(() -> partials().isEmpty());
    assertThat(local.resolve("revoked.bin")).doesNotExist();
  }

  @Test
  void a_token_needs_both_scopes_and_both_devices() {
    for (String scope : List.of("computer:read", "computer:write")) {
      RawMcp limited = fleet.client(fleet.token(scope.replace(':', '-'), "--scopes", scope));
      assertThat(limited.toolNames()).doesNotContain("copy_file");
      assertThat(copy(limited, "laptop", "notes.txt", "local", "no.txt").join().refusal())
          .startsWith("FORBIDDEN");
    }
    RawMcp here = fleet.client(fleet.token("here", "--devices", "local"));

    assertThat(here.toolNames()).contains("copy_file").doesNotContain("send_copy");
    assertThat(copy(here, "laptop", "notes.txt", "local", "no.txt").join().refusal())
        .startsWith("UNKNOWN_DEVICE");
    assertThat(copy(here, "local", "notes.txt", "laptop", "no.txt").join().refusal())
        .startsWith("UNKNOWN_DEVICE");
    assertThat(here.post(RawMcp.toolCall(1, "send_copy", "source", "notes.txt").toString()).body())
        .contains("UNKNOWN_TOOL");
    assertThat(
            here.call("copy_file", "device", "*", "source", "notes.txt", "destination", "no.txt")
                .refusal())
        .startsWith("INVALID_ARGUMENT");
    assertThat(here.call("copy_file", "source", "notes.txt", "destination", "yes.txt").text())
        .startsWith("Copied");
  }

  @Test
  void a_protected_destination_is_approved_like_any_write() {
    String asked = copy(client, "local", "notes.txt", "laptop", ".bashrc").join().refusal();
    assertThat(asked).startsWith("APPROVAL_REQUIRED");
    fleet.owner().run("approve", asked.replaceAll("(?s).*Approval id: (\\S+).*", "$1")).data();

    assertThat(copy(client, "laptop", "notes.txt", "laptop", ".bashrc").join().refusal())
        .startsWith("APPROVAL_REQUIRED");
    ended(copy(client, "local", "notes.txt", "laptop", ".bashrc").join()).text();
    assertThat(laptop.resolve(".bashrc")).hasContent("notes of gateway");
  }

  @Test
  @Tag("heavy")
  void cp_waits_past_the_reply_deadline_and_explains_a_failure() {
    network.cutAfter(BIG_BYTES / 2);
    Machine.Running cp = fleet.owner().start("cp", "laptop:big.bin", "local:waited/", "--json");
    eventually()
        .until(
            () ->
                audit(fleet.owner()).stream()
                    .anyMatch(line -> line.contains("waited/") && line.contains("STILL_RUNNING")));
    network.mend();

    assertThat(cp.awaitExit().json().path("bytes").asInt()).isEqualTo(BIG_BYTES);
    assertThat(local.resolve("waited/big.bin")).hasSameBinaryContentAs(local.resolve("big.bin"));
    assertThat(fleet.owner().run("cp", "laptop:.env", "local:env").refusal())
        .startsWith("PATH_DENIED: Nothing was copied from laptop.");
    assertThat(fleet.owner().run("cp", "notes.txt", "local:x").refusal())
        .contains("names no device");
  }

  @Test
  @Tag("heavy")
  void interrupting_cp_cancels_the_copy() {
    network.cutAfter(BIG_BYTES / 2);
    Machine.Running cp = fleet.owner().start("cp", "laptop:big.bin", "local:interrupted.bin");
    eventually().until(() -> network.isCut() && !partials().isEmpty());

    cp.stop();

    eventually().until(() -> partials().isEmpty());
    assertThat(local.resolve("interrupted.bin")).doesNotExist();
  }

  private static CompletableFuture<RawMcp.Answer> copy(
      RawMcp by, String from, String source, String to, String destination) {
    return by.callLater(
        "copy_file",
        "source_device",
        from,
        "source",
        source,
        "destination_device",
        to,
        "destination",
        destination);
  }

  /** The outcome, however long it takes. */
  private RawMcp.Answer ended(RawMcp.Answer first) {
    if (!CALL_ID.matcher(first.anyText()).find()) {
      return first;
    }
    return eventually()
        .until(
            () -> client.call("get_call_result", "call_id", idIn(first.anyText())),
            answer -> !answer.anyText().matches("(?s)(STILL_RUNNING|DEVICE_OFFLINE).*"));
  }

  private static String idIn(String reply) {
    Matcher id = CALL_ID.matcher(reply);
    assertThat(id.find()).as(reply).isTrue();
    return id.group(1);
  }

  private List<String> partials() {
    String[] names =
        local.resolve(PathRules.TRASH).toFile().list((_, name) -> name.startsWith("partial-"));
    return names == null ? List.of() : List.of(names);
  }

  private static List<String> audit(Machine machine) throws IOException {
    try (Stream<Path> logs = Files.list(machine.home().resolve("audit"))) {
      return logs.flatMap(log -> Machine.read(log).lines()).toList();
    }
  }
}
