package dev.fleetbridge.device.search.scanning;

import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.inventory.Inventory;
import dev.fleetbridge.protocol.tools.search.SearchMatch;
import dev.fleetbridge.protocol.tools.search.SearchPage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Matches in order, and an account of what was searched and skipped to find them. */
public final class Findings {
  /** What one search may hold: about a byte for each character, plus the objects around them. */
  public static final long MAX_WEIGHT =
      Math.clamp(Runtime.getRuntime().maxMemory() / 128, 2 << 20, 32 << 20);

  private static final int MATCH_WEIGHT = 100;
  private static final int MAX_NAMED = 20;
  private static final int MAX_NAME_CHARS = 200;

  private final List<SearchMatch> matches = new ArrayList<>();
  private final List<SearchPage.Skip> named = new ArrayList<>();
  private long weight;
  private long files;
  private long read;
  private long binary;
  private long failed;

  public List<SearchMatch> matches() {
    return matches;
  }

  public long weight() {
    return weight;
  }

  public long files() {
    return files;
  }

  public long read() {
    return read;
  }

  public SearchPage.Skipped skipped() {
    return new SearchPage.Skipped(binary, failed, List.copyOf(named));
  }

  /** At least the room that the skipped files take in a reply. */
  public int namedChars() {
    return named.stream()
        .mapToInt(skip -> skip.path().length() + skip.reason().length() + 15)
        .sum();
  }

  public void addAll(Findings later) {
    matches.addAll(later.matches);
    weight += later.weight;
    addAccount(later);
  }

  /** Adds the matches that fit within the limits, and tells whether all did. */
  public boolean addUpTo(Findings later, int maxMatches) {
    addAccount(later);
    for (SearchMatch match : later.matches) {
      if (matches.size() == maxMatches || weight + weightOf(match) > MAX_WEIGHT) {
        return false;
      }
      add(match);
    }
    return true;
  }

  /** Keeps the end of a long text, which for a path is the telling part. */
  public static String shorten(String text) {
    return text.codePointCount(0, text.length()) <= MAX_NAME_CHARS
        ? text
        : "…" + text.substring(text.offsetByCodePoints(text.length(), -MAX_NAME_CHARS));
  }

  /** Whether these alone are more than a search may keep, so that looking further is no use. */
  boolean exceed(int maxMatches) {
    return matches.size() > maxMatches || weight > MAX_WEIGHT;
  }

  void add(SearchMatch match) {
    matches.add(match);
    weight += weightOf(match);
  }

  void countFiles(int count) {
    files += count;
  }

  void countRead() {
    read++;
  }

  void countBinary() {
    binary++;
  }

  /** Something that has gone since it was listed is not missed. */
  void skip(String path, IOException failure) {
    if (!(failure instanceof DiskException disk && Inventory.isGone(disk))) {
      skip(path, String.valueOf(failure.getMessage()));
    }
  }

  void skip(String path, String reason) {
    failed++;
    name(new SearchPage.Skip(shorten(path), shorten(reason)));
  }

  private void addAccount(Findings later) {
    files += later.files;
    read += later.read;
    binary += later.binary;
    failed += later.failed;
    later.named.forEach(this::name);
  }

  private void name(SearchPage.Skip skip) {
    if (named.size() < MAX_NAMED) {
      named.add(skip);
    }
  }

  private static int weightOf(SearchMatch match) {
    return MATCH_WEIGHT + match.size();
  }
}
