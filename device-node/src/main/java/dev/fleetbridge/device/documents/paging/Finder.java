package dev.fleetbridge.device.documents.paging;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.protocol.tools.documents.ReadDocument;
import dev.fleetbridge.protocol.tools.documents.Reading;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Collects the places where a text occurs, in any case and across any spaces or line breaks. */
public final class Finder {
  private static final int CONTEXT_CHARS = 80;
  private static final Pattern SPACES = Pattern.compile("[\\s\\h]+");

  private final String wanted;
  private final Pattern pattern;
  private final List<Reading.Match> matches = new ArrayList<>();
  private final int skipped;
  private int seen;
  private int room;
  private boolean full;

  public Finder(ReadDocument call) {
    wanted = requireNonNull(call.find());
    pattern =
        Pattern.compile(
            folded(flattened(wanted)),
            Pattern.LITERAL | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
    skipped = call.skipped();
    room = call.room();
  }

  /** The text with the marks that word processors swap in made plain, at the same length. */
  public static String folded(String text) {
    char[] letters = text.toCharArray();
    for (int i = 0; i < letters.length; i++) {
      letters[i] =
          switch (letters[i]) {
            case '‘', '’' -> '\'';
            case '“', '”', '„' -> '"';
            case '\u2010', '\u2011', '–', '—' -> '-';
            case '\u00A0', '\u202F', '\t' -> ' ';
            default -> letters[i];
          };
    }
    return new String(letters);
  }

  /** Whether a match has been found that the reply has no room for. */
  public boolean isFull() {
    return full;
  }

  /** Adds a match for each occurrence, made from the words around it. */
  public void search(String text, Function<String, Reading.Match> match) {
    String flat = flattened(text);
    Matcher found = pattern.matcher(folded(flat));
    while (!full && found.find()) {
      int start = Slice.boundary(flat, Math.max(0, found.start() - CONTEXT_CHARS));
      int end = Slice.boundary(flat, Math.min(flat.length(), found.end() + CONTEXT_CHARS));
      add(
          match.apply(
              (start > 0 ? "…" : "")
                  + flat.substring(start, end)
                  + (end < flat.length() ? "…" : "")));
    }
  }

  public boolean occursIn(String text) {
    return pattern.matcher(folded(flattened(text))).find();
  }

  public boolean is(String text) {
    return wanted.strip().equals(text);
  }

  public void add(Reading.Match match) {
    if (seen++ >= skipped) {
      room -= match.line().length() + 1;
      full = room < 0 && !matches.isEmpty();
      if (!full) {
        matches.add(match);
      }
    }
  }

  public Reading result(String path, String type, List<String> notes) {
    var next = full ? new Reading.Next(null, null, skipped + matches.size()) : null;
    return new Reading.Matches(path, type, wanted, matches, notes, full, next);
  }

  private static String flattened(String text) {
    return SPACES.matcher(Normalizer.normalize(text, Normalizer.Form.NFC)).replaceAll(" ");
  }
}
