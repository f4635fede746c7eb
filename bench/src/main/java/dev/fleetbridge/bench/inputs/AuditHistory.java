package dev.fleetbridge.bench.inputs;

import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.runtime.audit.AuditRecord;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Random;

/** A gateway's audit log in rotated files, with a call each second. */
public final class AuditHistory {
  /** Only the oldest record has these, so a search for either goes through all the rest. */
  public static final String RARE_DEVICE = "retired";

  public static final String RARE_TEXT = "payroll-export";
  public static final Instant START = Instant.parse("2025-01-01T00:00:00Z");

  private static final int FILES = 4;
  private static final List<String> CALLERS = List.of("claude", "chatgpt", "cursor", "ci");
  private static final List<String> TOOLS =
      List.of("read_file", "edit_block", "write_file", "run_command");
  private static final List<String> WORDS =
      List.of(
          "src", "main", "test", "report", "export", "billing", "service", "client", "parser",
          "config", "models", "payment", "scroll", "docs");

  private AuditHistory() {}

  public static void write(Path folder, int records, long seed) throws IOException {
    var random = new Random(seed);
    for (int file = 0; file < FILES; file++) {
      Path path = folder.resolve("gateway." + (FILES - file) + ".jsonl");
      try (var out = new BufferedOutputStream(Files.newOutputStream(path))) {
        for (int i = records * file / FILES; i < records * (file + 1) / FILES; i++) {
          out.write(Json.bytes(call(i, random)));
          out.write('\n');
        }
      }
    }
  }

  private static AuditRecord call(int number, Random random) {
    String device = number == 0 ? RARE_DEVICE : "device" + random.nextInt(1000);
    String tool = any(TOOLS, random);
    String path =
        "/home/dev/%s/%s/%s%s.java"
            .formatted(
                any(WORDS, random),
                any(WORDS, random),
                number == 0 ? RARE_TEXT : any(WORDS, random),
                random.nextInt(1000));
    return new AuditRecord(
        START.plusSeconds(number),
        "finished",
        device + "_" + Long.toHexString(random.nextLong()),
        any(CALLERS, random),
        device,
        tool,
        tool.equals("run_command")
            ? Json.object().put("command", "git log --oneline -- " + path)
            : Json.object().put("path", path),
        random.nextInt(50) == 0 ? "NOT_FOUND" : "OK",
        random.nextLong(5000),
        random.nextInt(30_000),
        null);
  }

  private static String any(List<String> words, Random random) {
    return words.get(random.nextInt(words.size()));
  }
}
