package dev.fleetbridge.gateway.memory;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fleetbridge.gateway.memory.agentmemory.AgentMemory;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.protocol.tools.memory.MemoryForget;
import dev.fleetbridge.protocol.tools.memory.MemoryItem;
import dev.fleetbridge.protocol.tools.memory.MemoryStatus;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AgentMemoryTest {
  private static final String SHOP = "git:shop";
  private static final Observation SEEN =
      new Observation(
          "chat", "/shop", Instant.EPOCH, "run_tests", false, "OK, exit 1", "", List.of());

  @AutoClose private MockAgentMemory server;
  private AgentMemory memory;

  @BeforeEach
  void start() throws IOException {
    server = new MockAgentMemory();
    memory = new AgentMemory(server.config(10_000), MockAgentMemory.SECRET, InstantSource.system());
  }

  @Test
  void an_item_keeps_its_kind_session_and_expiry_on_a_server_that_lacks_them() {
    Instant end = Instant.now().plus(Duration.ofDays(2));
    var item =
        new MemoryItem(
            "",
            MemoryItem.Kind.TASK,
            "port the cart",
            List.of("cart"),
            List.of("a.py"),
            "chat",
            null,
            end,
            null);

    MemoryItem kept = memory.remember(SHOP, item);

    assertThat(kept)
        .usingRecursiveComparison()
        .ignoringFields("id", "createdAt", "expiresAt")
        .isEqualTo(item);
    assertThat(kept.expiresAt()).isBetween(end.minusSeconds(60), end.plusSeconds(60));
    assertThat(memory.search(SHOP, "cart", 5))
        .singleElement()
        .extracting(MemoryItem::kind)
        .isEqualTo(MemoryItem.Kind.TASK);
    assertThat(memory.addAll(SHOP, List.of(item))).isZero();
  }

  @Test
  void export_and_forget_reach_only_this_project() {
    String id =
        memory
            .remember(
                SHOP,
                new MemoryItem(
                    "", MemoryItem.Kind.FACT, "ours", List.of(), List.of(), null, null, null, null))
            .id();
    var forget = new MemoryForget(id, null, List.of(), ".");

    assertThat(memory.after(SHOP, 0, 10).items())
        .extracting(MemoryItem::content)
        .containsExactly("ours");
    assertThat(memory.after("git:other", 0, 10).items())
        .extracting(MemoryItem::content)
        .containsExactly("ran the tests");
    assertThat(memory.forget("git:other", forget)).isZero();
    assertThat(memory.forget(SHOP, forget)).isOne();
    assertThat(server.memories).isEmpty();
  }

  @Test
  void a_wrong_secret_a_refusal_and_silence_each_say_what_happened() {
    assertThat(memory.health(SHOP)).contains("healthy");
    assertThatThrownBy(
            () ->
                new AgentMemory(server.config(10_000), "wrong", InstantSource.system())
                    .health(SHOP))
        .hasMessageContaining("HTTP 401");
    server.failuresLeft.set(1);
    assertThatThrownBy(() -> memory.health(SHOP)).hasMessageContaining("refused: not now");
    server.gate = new CompletableFuture<>();
    assertThatThrownBy(
            () -> new AgentMemory(server.config(100), null, InstantSource.system()).health(SHOP))
        .hasMessageContaining("within 100 ms");
  }

  @Test
  void an_endpoint_off_loopback_needs_https() {
    Function<String, MemoryConfig> at =
        url -> Shapes.read(MemoryConfig.class, Json.object().put("endpoint", url));

    assertThat(at.apply("https://memory.example").endpoint()).isEqualTo("https://memory.example");
    assertThatThrownBy(() -> at.apply("http://memory.example"))
        .hasMessageContaining("must be an https:// address");
  }

  @Test
  void capture_retries_then_gives_up_and_counts_both() {
    try (var capture = new Capture(memory)) {
      server.failuresLeft.set(1);
      capture.offer(SEEN, () -> completedFuture(SHOP));
      await().until(() -> counts(capture).delivered() == 1);
      server.failuresLeft.set(Capture.ATTEMPTS);
      capture.offer(SEEN, () -> completedFuture(SHOP));

      await()
          .untilAsserted(
              () ->
                  assertThat(counts(capture))
                      .isEqualTo(new MemoryStatus.Capture("selected", 2, 1, 3, 1, 0, 0)));
      assertThat(server.observed)
          .singleElement()
          .asString()
          .contains(
              "\"hookType\":\"post_tool_use\"",
              "\"project\":\"git:shop\"",
              "\"cwd\":\"/shop\"",
              "\"tool_output\":\"OK, exit 1\"");
    }
  }

  @Test
  void capture_drops_what_does_not_fit_and_never_waits() {
    try (var capture = new Capture(memory)) {
      for (int i = 0; i < Capture.MAX_WAITING + 5; i++) {
        capture.offer(SEEN, CompletableFuture::new);
      }

      assertThat(counts(capture).dropped()).isEqualTo(5);
      assertThat(counts(capture).waiting()).isEqualTo(Capture.MAX_WAITING);
    }
  }

  private static MemoryStatus.Capture counts(Capture capture) {
    return capture.counts(MemoryConfig.Mode.SELECTED);
  }
}
