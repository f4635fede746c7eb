package dev.fleetbridge.gateway.dashboard;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.Visible;
import java.util.List;
import java.util.regex.Pattern;

/** Audit records as a file to keep. */
public enum AuditExport {
  /** Exactly the records. */
  JSONL,
  /** For spreadsheets, in which no text of a caller's or a device's may become a formula. */
  CSV;

  private static final List<String> COLUMNS =
      List.of(
          "time",
          "event",
          "caller",
          "device",
          "tool",
          "outcome",
          "micros",
          "reply_bytes",
          "arguments",
          "detail",
          "request_id");

  /** In some locales a spreadsheet starts a new cell at each semicolon, quoted or not. */
  private static final Pattern FORMULA = Pattern.compile("(^|;)(?=[ \"]*+[-=+@－＝＋＠])");

  /** The byte order mark tells a spreadsheet that the file is UTF-8. */
  String heading() {
    return this == CSV ? "\uFEFF" + String.join(",", COLUMNS) + "\r\n" : "";
  }

  String line(JsonNode record) {
    return this == CSV
        ? COLUMNS.stream()
            .map(column -> cell(record.path(column)))
            .collect(joining(",", "", "\r\n"))
        : record + "\n";
  }

  private static String cell(JsonNode value) {
    String text = Visible.escape(value.isContainerNode() ? value.toString() : value.asText());
    return '"' + FORMULA.matcher(text).replaceAll("$1'").replace("\"", "\"\"") + '"';
  }
}
