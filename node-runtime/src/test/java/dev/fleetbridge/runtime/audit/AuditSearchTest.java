package dev.fleetbridge.runtime.audit;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.shape.Shapes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AuditSearchTest {
  private static final List<String> WORDS =
      List.of("Alpha", "be", "GAMMA", "Äpfel", "a\"b", "c:\\d", "日本語", "x\ny", "\u212Aelvin", "k");

  @TempDir Path folder;
  private final Random random = new Random(7);
  private final List<JsonNode> written = new ArrayList<>();

  @Test
  void pages_hold_what_reading_every_record_finds_as_the_log_grows_tears_and_rotates()
      throws IOException {
    for (int round = 0; round < 3; round++) {
      append(80);
      compare(Duration.ofMinutes(1));
      Files.writeString(folder.resolve("log.jsonl"), "{\"torn\n", APPEND);
      append(10);
      compare(Duration.ZERO);
      for (int age = round; age >= 0; age--) {
        Files.move(AuditFile.pathOf(folder, "log", age), AuditFile.pathOf(folder, "log", age + 1));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {".index", ".text"})
  void a_damaged_index_is_made_anew(String part) throws IOException {
    append(40);
    compare(Duration.ZERO);

    try (var indexes = Files.list(folder.resolve("log-index"))) {
      Files.write(
          indexes.filter(file -> file.toString().endsWith(part)).findFirst().orElseThrow(),
          new byte[1000]);
    }

    compare(Duration.ZERO);
  }

  /** With no time for reading, a page ends at the second record that the index lets through. */
  @ParameterizedTest
  @ValueSource(strings = {"q", "qz", "Ω", "qzx", "qzxω"})
  void a_rare_text_of_any_length_is_found_without_reading_other_records(String text)
      throws IOException {
    String filler = "{\"detail\": \"%s\"}\n".formatted("abcdefghijklmnop".repeat(20));
    Files.writeString(
        folder.resolve("log.jsonl"),
        filler.repeat(900) + "{\"detail\": \"QZXΩ\"}\n" + filler.repeat(900));
    AuditQuery query = Shapes.read(AuditQuery.class, Json.object().put("text", text));

    AuditSearch.Page page = new AuditSearch(folder, "log", Duration.ZERO).find(query, null, 5);

    assertThat(page.records()).containsExactly(Json.object().put("detail", "QZXΩ"));
    assertThat(page.next()).isNull();
  }

  private void append(int count) throws IOException {
    var lines = new StringBuilder();
    for (int i = 0; i < count; i++) {
      ObjectNode record =
          Json.object()
              .put("time", Instant.ofEpochSecond(written.size()).toString())
              .put("caller", word())
              .put("outcome", random.nextBoolean() ? "OK" : "BUSY");
      record.putObject("arguments").put("path", word() + word());
      written.add(record);
      lines.append(record).append('\n');
    }
    Files.writeString(folder.resolve("log.jsonl"), lines, CREATE, APPEND);
  }

  private void compare(Duration readLimit) throws IOException {
    var search = new AuditSearch(folder, "log", readLimit);
    int matched = 0;
    for (int i = 0; i < 8; i++) {
      AuditQuery query = anyQuery();
      var found = new ArrayList<JsonNode>();
      String cursor = null;
      do {
        AuditSearch.Page page = search.find(query, cursor, 5);
        found.addAll(page.records());
        cursor = page.next();
      } while (cursor != null);
      assertThat(found)
          .as("%s", query)
          .isEqualTo(written.reversed().stream().filter(query::matches).toList());
      matched += found.size();
    }
    assertThat(matched).isPositive();
  }

  private AuditQuery anyQuery() {
    ObjectNode query = Json.object().put("failed", random.nextBoolean());
    String text = word() + word();
    query.put("text", text.substring(0, 1 + random.nextInt(text.length())));
    if (random.nextInt(3) == 0) {
      query.put("caller", word());
    }
    if (random.nextInt(3) == 0) {
      query.put("since", Instant.ofEpochSecond(random.nextInt(written.size())).toString());
    }
    return Shapes.read(AuditQuery.class, query);
  }

  private String word() {
    return WORDS.get(random.nextInt(WORDS.size()));
  }
}
