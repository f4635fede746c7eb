package dev.fleetbridge.runtime.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.commands.RunCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuditLogTest {
  @TempDir Path home;

  @Test
  void the_log_rotates_by_size_and_is_read_back_across_files() throws IOException {
    try (var log = new AuditLog(folder(), "node", 4096, 2, Duration.ZERO)) {
      IntStream.range(0, 500).forEach(i -> log.append(event(i)));
    }

    try (var files = Files.list(folder())) {
      assertThat(files)
          .hasSize(3)
          .allSatisfy(file -> assertThat(Files.size(file)).isBetween(1L, 4096L));
    }
    assertThat(details(80)).isEqualTo(IntStream.range(420, 500).boxed().toList());
  }

  @Test
  void a_log_far_larger_than_one_read_comes_back_whole_and_in_order() throws IOException {
    try (var log = new AuditLog(folder(), "node", 1 << 30, 1, Duration.ZERO)) {
      var durable =
          IntStream.range(0, 10_000)
              .mapToObj(i -> log.appendDurably(event(i)).toCompletableFuture())
              .toList();
      durable.forEach(CompletableFuture::join);
    }

    assertThat(details(20_000)).isEqualTo(IntStream.range(0, 10_000).boxed().toList());
  }

  @Test
  void a_change_is_refused_while_the_log_cannot_be_written_and_goes_ahead_once_it_can()
      throws IOException {
    Path file = folder().resolve("node.jsonl");
    try (var log = new AuditLog(folder(), "node", 4096, 1, Duration.ZERO)) {
      Files.delete(file);
      Files.createDirectory(file);
      assertThatThrownBy(() -> log.appendDurably(event(1)).toCompletableFuture().join())
          .hasMessageContainingAll("AUDIT_FAILED", "not a regular file");

      Files.delete(file);
      log.appendDurably(event(2)).toCompletableFuture().join();
    }

    assertThat(details(10)).containsExactly(2);
  }

  @Test
  void half_a_record_left_by_a_crash_does_not_spoil_the_next() throws IOException {
    Files.writeString(Files.createDirectories(folder()).resolve("node.jsonl"), "{\"time\":\"20");
    try (var log = new AuditLog(folder(), "node", 4096, 1, Duration.ZERO)) {
      log.append(event(7));
    }

    assertThat(details(10)).containsExactly(7);
  }

  @Test
  void a_flood_is_refused_before_it_can_rotate_a_recent_record_away() throws IOException {
    try (var log = new AuditLog(folder(), "node", 4096, 1, Duration.ofHours(1))) {
      assertThatThrownBy(() -> IntStream.range(0, 10_000).forEach(i -> log.append(event(i))))
          .hasMessageContainingAll("AUDIT_FAILED", "too recent to delete");
      assertThat(details(10_000)).hasSizeGreaterThan(500).startsWith(0);
      assertThat(log.isWritable()).isFalse();

      Files.delete(folder().resolve("node.10.jsonl"));
      assertThat(log.isWritable()).isTrue();
    }
  }

  @Test
  void strangers_cannot_flood_the_log() throws IOException {
    try (var log = new AuditLog(folder(), "node", 1 << 20, 1, Duration.ZERO)) {
      AuditRecord knock = event(1);
      IntStream.range(0, 1000).forEach(_ -> log.noteStranger(knock));
    }

    assertThat(details(2000)).hasSize(AuditLog.STRANGER_RECORDS_PER_MINUTE);
  }

  @Test
  void a_command_is_recorded_by_its_program_size_and_hash() {
    assertThat(audited("curl -u me:hunter2 localhost"))
        .contains("\"program\":\"curl\"", "\"bytes\":28")
        .doesNotContain("hunter2");
    assertThat(audited("KEY=hunter2 make")).contains("sha256").doesNotContain("hunter2");
  }

  private static String audited(String command) {
    return AuditedArguments.of(
            ToolCatalog.of(RunCommand.class).bind(Json.object().put("command", command)))
        .toString();
  }

  private Path folder() {
    return home.resolve("audit");
  }

  private static AuditRecord event(int number) {
    return AuditRecord.event("test", null, Integer.toString(number));
  }

  private List<Integer> details(int limit) throws IOException {
    return AuditReader.newest(folder(), "node", limit, _ -> true).stream()
        .map(record -> record.path("detail").asInt())
        .toList();
  }
}
