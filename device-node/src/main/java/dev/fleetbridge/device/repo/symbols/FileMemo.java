package dev.fleetbridge.device.repo.symbols;

import dev.fleetbridge.device.inventory.KnownEntry;
import dev.fleetbridge.device.search.index.IndexQuery;
import java.lang.ref.SoftReference;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is known of one source file since it last changed. Threads share it. */
final class FileMemo implements KnownEntry.Memo {
  private static final int MAX_LACKED = 8;

  private final @Nullable Language language;

  /** Soft, so that a device which is short of memory parses again instead of failing. */
  private volatile @Nullable SoftReference<Outline> outline;

  /** The search index's summary, once the file's stamp has shown that it holds. */
  private volatile long @Nullable [] vouched;

  /** The latest names that it was read for in vain. */
  private volatile List<String> lacked = List.of();

  private FileMemo(@Nullable Language language) {
    this.language = language;
  }

  static FileMemo of(KnownEntry entry) {
    return entry.memo() instanceof FileMemo known ? known : renew(entry);
  }

  static FileMemo renew(KnownEntry entry) {
    var memo = new FileMemo(Language.of(entry.name()));
    entry.setMemo(memo);
    return memo;
  }

  @Nullable Language language() {
    return language;
  }

  @Nullable Outline outline() {
    SoftReference<Outline> kept = outline;
    return kept == null ? null : kept.get();
  }

  void keep(Outline parsed) {
    outline = new SoftReference<>(parsed);
  }

  void vouchFor(long @Nullable [] summary) {
    vouched = summary;
  }

  void noteLackOf(String name) {
    lacked = Stream.concat(Stream.of(name), lacked.stream()).limit(MAX_LACKED).toList();
  }

  /** Whether the file is known not to hold the name, without a look at the disk. */
  boolean lacks(String name, IndexQuery index) {
    long[] summary = vouched;
    return (summary != null && index.guess(summary) != IndexQuery.Answer.MUST_READ)
        || lacked.contains(name);
  }
}
