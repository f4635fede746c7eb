package dev.fleetbridge.gateway.approvals;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApprovalsTest {
  private static final Token CALLER = Token.BUILT_IN;

  @TempDir Path folder;
  @AutoClose private Store store;
  private Instant now = Instant.parse("2030-01-01T00:00:00Z");
  private Approvals approvals;

  @BeforeEach
  void open() throws IOException {
    store = Store.open(new Home(folder));
    approvals = new Approvals(store, () -> now);
  }

  @Test
  void an_approval_is_spent_exactly_once_by_racers_on_two_connections() throws IOException {
    approvals.approve(request("a").id(), null);

    try (var second = Store.open(new Home(folder))) {
      List<Approvals> gateways = List.of(approvals, new Approvals(second, () -> now));
      assertThat(
              IntStream.range(0, 64)
                  .parallel()
                  .filter(i -> gateways.get(i % 2).spend("a").isPresent())
                  .count())
          .isOne();
    }
  }

  @Test
  void nothing_is_spent_before_the_owner_answers_or_for_another_call() {
    Approval asked = request("a");
    assertThat(approvals.spend("a")).isEmpty();

    approvals.approve(asked.id(), null);

    assertThat(approvals.spend("b")).isEmpty();
    assertThat(approvals.spend("a"))
        .contains(new Approvals.Spent(asked.id(), List.of("network", "install")));
  }

  @Test
  void an_approval_given_on_another_connection_is_noticed_at_once() throws IOException {
    try (var second = Store.open(new Home(folder))) {
      var owner = new Approvals(second, () -> now);
      String once = request("a").id();
      assertThat(approvals.anyGranted()).isFalse();

      owner.approve(once, null);
      assertThat(approvals.anyGranted()).isTrue();
      owner.deny(once);
      assertThat(approvals.anyGranted()).isFalse();
      owner.approve(request("b").id(), Duration.ofHours(1));
      assertThat(approvals.anyGranted()).isTrue();
    }
  }

  @Test
  void requests_and_approvals_expire_after_ten_minutes() {
    Approval unanswered = request("a");
    approvals.approve(request("b", "c").id(), null);
    now = now.plus(Duration.ofMinutes(10)).minusMillis(1);
    assertThat(approvals.spend("b")).isPresent();

    now = now.plusMillis(1);

    assertThat(approvals.spend("c")).isEmpty();
    assertThat(approvals.pending()).isEmpty();
    assertThatThrownBy(() -> approvals.approve(unanswered.id(), null))
        .hasMessageContaining("expired");
  }

  @Test
  void a_standing_approval_holds_for_its_time_and_can_be_taken_back() {
    approvals.approve(request("a").id(), Duration.ofHours(1));
    String takenBack = approvals.approve(request("b").id(), Duration.ofHours(1)).id();
    now = now.plus(Duration.ofMinutes(59));
    approvals.deny(takenBack);

    assertThat(List.of(approvals.spend("a"), approvals.spend("a"))).allMatch(Optional::isPresent);
    assertThat(approvals.spend("b")).isEmpty();
    now = now.plus(Duration.ofMinutes(1));
    assertThat(approvals.spend("a")).isEmpty();
  }

  @Test
  void asking_again_gives_the_same_request_or_its_denial() {
    String id = request("a").id();
    assertThat(request("a").id()).isEqualTo(id);

    approvals.deny(id);

    assertThat(request("a").state()).isEqualTo(Approval.State.DENIED);
    assertThat(request("b", "a").state()).isEqualTo(Approval.State.DENIED);
  }

  @Test
  void a_caller_cannot_bury_the_owner_in_requests() {
    IntStream.range(0, Approvals.MAX_PENDING_PER_CALLER).forEach(i -> request("call" + i));
    assertThatThrownBy(() -> request("one more")).hasMessageContaining("BUSY");

    approvals.deny(approvals.pending().getFirst().id());
    assertThat(request("one more").state()).isEqualTo(Approval.State.PENDING);
  }

  private Approval request(String... fingerprints) {
    var shown =
        new Approval.Shown(
            "laptop",
            "run_command",
            Json.object(),
            List.of("network", "install"),
            "Because.",
            null);
    return approvals.request(
        CALLER,
        "",
        Stream.of(fingerprints)
            .map(fingerprint -> new Approvals.Item(fingerprint, shown))
            .toList());
  }
}
