package dev.fleetbridge.gateway.memory.embedded;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.fleetbridge.gateway.store.Secrets;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.protocol.tools.memory.MemoryForget;
import dev.fleetbridge.protocol.tools.memory.MemoryItem;
import dev.fleetbridge.protocol.tools.memory.MemoryItem.Kind;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EmbeddedMemoryTest {
  private static final String SHOP = "git:example.com/shop";
  @AutoClose private static Store store;
  private Instant now = Instant.parse("2030-01-01T00:00:00Z");
  private final EmbeddedMemory memory = new EmbeddedMemory(store, () -> now);
  private final String project = SHOP + Secrets.hex(4);

  @BeforeAll
  static void open(@TempDir Path folder) throws IOException {
    store = Store.open(new Home(folder));
  }

  @Test
  void rare_words_rank_first_and_what_was_captured_ranks_below_what_was_remembered() {
    remember("the cart is slow");
    remember("the cart total rounds half up");
    remember("the login is slow");
    memory.remember(project, item("", Kind.OBSERVATION, "the cart total rounds half up", null));

    assertThat(memory.search(project, "how does the cart round?", 2))
        .extracting(MemoryItem::kind, MemoryItem::content)
        .first()
        .isEqualTo(tuple(Kind.FACT, "the cart total rounds half up"));
    assertThat(found("login")).containsExactly("the login is slow");
    assertThat(memory.search("git:example.com/other", "cart", 10)).isEmpty();
    assertThat(memory.newest(project, 1))
        .extracting(MemoryItem::content)
        .containsExactly("the login is slow");
  }

  @ParameterizedTest
  @CsvSource({
    "parseHTTPHeader fails, header",
    "parseHTTPHeader, PARSEHTTPHEADER",
    "max_retry_count, retries",
    "Caching helped, caches",
    "Café Zürich, cafe",
    "cafe, CAFÉ",
    "数据库连接超时, 连接",
    "Ошибка входа, ошибка",
    "two strings, string",
    "it stopped, stop",
    "src/cart.py, cart"
  })
  void a_memory_is_found_however_its_word_is_written(String content, String query) {
    remember(content);
    remember("unrelated");

    assertThat(found(query)).containsExactly(content);
  }

  @Test
  void another_gateway_sees_what_this_one_remembers_and_forgets() {
    var other = new EmbeddedMemory(store, () -> now);
    List.of("one", "two").forEach(this::remember);
    remember("tax rounds down, they once said");
    assertThat(other.search(project, "tax", 1)).hasSize(1);

    String id = remember("tax up").id();
    assertThat(other.search(project, "tax", 1).getFirst().id()).isEqualTo(id);

    assertThat(memory.forget(SHOP, new MemoryForget(id, null, List.of(), "."))).isZero();
    assertThat(memory.forget(project, new MemoryForget(id, null, List.of(), "."))).isOne();
    assertThat(other.search(project, "tax", 1))
        .extracting(MemoryItem::content)
        .containsExactly("tax rounds down, they once said");
    assertThat(memory.forget(project, new MemoryForget(null, "chat", List.of(), "."))).isEqualTo(3);
    assertThat(other.search(project, "tax", 1)).isEmpty();
  }

  @Test
  void an_expired_item_is_neither_found_nor_exported_and_is_then_deleted() {
    remember("freeze is over in spring");
    memory.remember(project, item("", Kind.FACT, "freeze", now.plusSeconds(60)));
    assertThat(found("freeze")).hasSize(2);

    now = now.plusSeconds(60);

    assertThat(memory.search(project, "freeze", 1))
        .extracting(MemoryItem::content)
        .containsExactly("freeze is over in spring");
    assertThat(memory.after(project, 0, 10).items()).hasSize(1);
    assertThat(memory.health(project)).startsWith("2 items");
    memory.sweep();
    assertThat(memory.health(project)).startsWith("1 item ");
  }

  @Test
  void a_full_project_refuses_more_and_keeps_what_it_has() {
    remember("first");
    store.read(
        database ->
            database.execute(
                "UPDATE memory_projects SET items = ? WHERE project = ?",
                MemoryRows.MAX_ITEMS - 1,
                project));
    remember("last");

    assertThatThrownBy(() -> remember("one more")).hasMessageContaining("is full");
    assertThat(found("first last more")).containsExactlyInAnyOrder("first", "last");
  }

  @Test
  void the_best_few_are_the_start_of_the_whole_ranking() {
    var random = new Random(7);
    Supplier<String> words =
        () ->
            random.ints(1 + random.nextInt(8), 0, 30).mapToObj(n -> "w" + n).collect(joining(" "));
    var index = new WordIndex();
    List<String> texts = Stream.generate(words).limit(300).toList();
    IntStream.range(0, texts.size())
        .forEach(
            i ->
                index.add(
                    i,
                    item(
                        "",
                        random.nextBoolean() ? Kind.FACT : Kind.OBSERVATION,
                        texts.get(i),
                        null)));

    Stream.generate(words)
        .limit(50)
        .forEach(
            query -> {
              List<WordIndex.Hit> all = index.search(query, texts.size(), 0);
              assertThat(all)
                  .hasSize(
                      (int)
                          texts.stream()
                              .filter(
                                  text ->
                                      !Collections.disjoint(
                                          List.of(text.split(" ")), List.of(query.split(" "))))
                              .count());
              assertThat(index.search(query, 5, 0)).isEqualTo(all.subList(0, 5));
            });
  }

  private MemoryItem remember(String content) {
    return memory.remember(project, item("", Kind.FACT, content, null));
  }

  private List<String> found(String query) {
    return memory.search(project, query, 10).stream().map(MemoryItem::content).toList();
  }

  private static MemoryItem item(String id, Kind kind, String content, @Nullable Instant end) {
    return new MemoryItem(id, kind, content, List.of(), List.of(), "chat", null, end, null);
  }
}
