package dev.fleetbridge.device.inventory;

import dev.fleetbridge.device.disk.Kind;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** A name that is not hidden. It stays the same object for as long as its folder is watched. */
public final class KnownEntry {
  private static final AtomicReferenceFieldUpdater<KnownEntry, long[]> SUMMARY =
      AtomicReferenceFieldUpdater.newUpdater(KnownEntry.class, long[].class, "summary");

  private final String name;
  private final Kind kind;
  private final @Nullable KnownFolder folder;
  private volatile long @Nullable [] summary;

  private volatile @Nullable Memo memo;

  /** What a tool has learnt of a file's content. It is dropped at any notice about the file. */
  public interface Memo {}

  KnownEntry(String name, Kind kind, @Nullable KnownFolder folder) {
    this.name = name;
    this.kind = kind;
    this.folder = folder;
  }

  static KnownEntry ofFile(String name) {
    return new KnownEntry(name, Kind.FILE, null);
  }

  public String name() {
    return name;
  }

  public Kind kind() {
    return kind;
  }

  /** What is inside, if it is a folder. */
  public @Nullable KnownFolder folder() {
    return folder;
  }

  /** What the index has noted about the file. A notice of a write clears it. */
  public long @Nullable [] summary() {
    return summary;
  }

  public @Nullable Memo memo() {
    return memo;
  }

  /** Set it before reading the file, so that no write falls between the two. */
  public void setMemo(@Nullable Memo memo) {
    this.memo = memo;
  }

  public void setSummary(long @Nullable [] summary) {
    this.summary = summary;
  }

  /** Does nothing if the summary was cleared or replaced meanwhile. */
  public void replaceSummary(long[] expected, long @Nullable [] summary) {
    SUMMARY.compareAndSet(this, expected, summary);
  }
}
