package dev.fleetbridge.protocol.tools.memory;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.workflow.Lines;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One memory, in the form that every provider gives and that exports hold.
 *
 * @param id given by the provider
 * @param score how well it matches, in search results only
 */
public record MemoryItem(
    @Default("") String id,
    @Default("fact") Kind kind,
    @Range(min = 1, max = MAX_CHARS) String content,
    @Default("[]") List<String> concepts,
    @Default("[]") List<String> files,
    @Nullable String sessionId,
    @Nullable Instant createdAt,
    @Nullable Instant expiresAt,
    @Nullable Double score) {
  public static final int MAX_CHARS = 10_000;
  public static final Pattern ID = Pattern.compile("\\p{Graph}{1,200}");

  private static final int ID_DIGITS = 16;
  private static final Instant END_OF_TIME = Instant.parse("9999-12-31T23:59:59Z");

  public MemoryItem {
    check(content, concepts, files);
    if (!Stream.of(id.isEmpty() ? null : id, sessionId)
        .filter(Objects::nonNull)
        .allMatch(ID.asMatchPredicate())) {
      throw new IllegalArgumentException(
          "An id is up to 200 printable ASCII characters, with no space.");
    }
    if (!Stream.of(createdAt, expiresAt)
        .filter(Objects::nonNull)
        .allMatch(MemoryItem::isPlausible)) {
      throw new IllegalArgumentException("A time lies between 1970 and 9999.");
    }
  }

  public static boolean isPlausible(Instant time) {
    return !time.isBefore(Instant.EPOCH) && !time.isAfter(END_OF_TIME);
  }

  static void check(String content, List<String> concepts, List<String> files) {
    if (content.isBlank()) {
      throw new IllegalArgumentException("There is nothing to remember.");
    }
    Lines.check("concepts", concepts);
    Lines.check("files", files);
  }

  public static String idOf(String hexDigits) {
    return "mem_" + hexDigits.substring(0, ID_DIGITS);
  }

  /** What it is about. An observation was captured from a call. */
  public enum Kind {
    DECISION,
    PREFERENCE,
    FACT,
    FAILURE,
    SOLUTION,
    PROCEDURE,
    TASK,
    OBSERVATION
  }

  public MemoryItem stored(String newId, Instant now) {
    return new MemoryItem(
        newId,
        kind,
        content,
        concepts,
        files,
        sessionId,
        requireNonNullElse(createdAt, now),
        expiresAt,
        null);
  }

  public MemoryItem scored(double match) {
    return new MemoryItem(
        id,
        kind,
        content,
        concepts,
        files,
        sessionId,
        createdAt,
        expiresAt,
        Math.round(match * 100) / 100.0);
  }

  public MemoryItem cutTo(int chars) {
    return new MemoryItem(
        id,
        kind,
        Wording.cut(content, chars),
        List.of(),
        List.of(),
        sessionId,
        createdAt,
        expiresAt,
        score);
  }

  public boolean hasExpired(Instant now) {
    return expiresAt != null && !expiresAt.isAfter(now);
  }

  /** Lines after the first are indented, so that content cannot pose as another item. */
  public String render(boolean withId) {
    String day = createdAt == null ? "" : " " + createdAt.atOffset(ZoneOffset.UTC).toLocalDate();
    String text = content + Lines.labelled("concepts", concepts) + Lines.labelled("files", files);
    return (withId ? id + " " : "")
        + Names.of(kind)
        + day
        + ": "
        + text.lines().collect(joining("\n  "));
  }
}
