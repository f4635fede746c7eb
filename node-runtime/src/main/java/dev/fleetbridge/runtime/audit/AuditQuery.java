package dev.fleetbridge.runtime.audit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.Owner;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which records are wanted. Each part that is given must hold. */
public record AuditQuery(
    @Nullable String event,
    @Nullable String caller,
    @Nullable String device,
    @Nullable String tool,
    @Nullable String outcome,
    @Nullable String requestId,
    @Doc("Found in an argument or the detail, in any case.") @Range(max = 1024)
        @Nullable String text,
    @Nullable Instant since,
    @Nullable Instant until,
    @Doc("Only calls that failed or were refused.") @Default("false") boolean failed,
    @Doc("Also what the dashboard has read from devices.") @Default("true") boolean ownerReads) {

  /** The fields that are compared whole. */
  static final List<String> FIELDS =
      List.of("event", "caller", "device", "tool", "outcome", "request_id");

  public boolean matches(JsonNode record) {
    List<@Nullable String> wanted = values();
    long time = millisOf(record);
    return IntStream.range(0, FIELDS.size())
            .allMatch(
                i ->
                    wanted.get(i) == null
                        || Objects.equals(wanted.get(i), record.path(FIELDS.get(i)).textValue()))
        && time >= sinceMillis()
        && time < untilMillis()
        && (!failed || hasFailed(record))
        && (ownerReads || !isOwnerRead(record))
        && (text == null || textsOf(record).anyMatch(found -> found.contains(fold(text))));
  }

  List<@Nullable String> values() {
    return Arrays.asList(event, caller, device, tool, outcome, requestId);
  }

  long sinceMillis() {
    return since == null ? Long.MIN_VALUE : millisOf(since);
  }

  long untilMillis() {
    return until == null ? Long.MAX_VALUE : millisOf(until);
  }

  static long millisOf(JsonNode record) {
    try {
      return millisOf(Instant.parse(record.path("time").asText()));
    } catch (DateTimeParseException noTime) {
      return 0;
    }
  }

  /** It cannot overflow, however far off the time is. */
  private static long millisOf(Instant time) {
    return TimeUnit.MILLISECONDS.convert(Duration.ofSeconds(time.getEpochSecond(), time.getNano()));
  }

  static boolean hasFailed(JsonNode record) {
    return !record.path("outcome").asText(AuditedCall.OK).equals(AuditedCall.OK);
  }

  static boolean isOwnerRead(JsonNode record) {
    return record.path("caller").asText().equals(Owner.CALLER)
        && ToolCatalog.find(record.path("tool").asText())
            .filter(tool -> !tool.effect().changes())
            .isPresent();
  }

  /** What {@code text} is looked for in, folded. */
  static Stream<String> textsOf(JsonNode record) {
    var texts = Stream.<String>builder();
    collect(record.path("arguments"), texts);
    collect(record.path("detail"), texts);
    return texts.build();
  }

  private static void collect(JsonNode value, Consumer<String> texts) {
    if (value.isTextual()) {
      texts.accept(fold(value.textValue()));
    }
    value.forEach(inner -> collect(inner, texts));
  }

  static String fold(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
