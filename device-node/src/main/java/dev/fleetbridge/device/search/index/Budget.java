package dev.fleetbridge.device.search.index;

/**
 * Shares out the index's memory during one pass. At every moment the summaries so far take at most
 * a tenth of the text that they stand for, and at most the configured limit.
 */
final class Budget {
  private static final int TEXT_PER_BYTE = 10;

  /** Each file takes a little under its tenth, which leaves something for very small ones. */
  private static final int OWN_TEXT_PER_BYTE = 11;

  /** More bits than this for each gram hardly rule out more files. */
  private static final int AMPLE_BITS = 8;

  /** With fewer, a filter is so full that it needs a long text to rule anything out. */
  private static final int USEFUL_BITS = 2;

  private static final int MAX_BORROWED_WORDS = 8;

  private final long maxBytes;
  private long files;
  private long textBytes;
  private long usedBytes;

  Budget(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  /** How many words a file's filter may have; 0 if none. */
  int wordsFor(long size, int grams) {
    long own = (size / OWN_TEXT_PER_BYTE - Summaries.bytesFor(0)) / Long.BYTES;
    long ample = Math.min(wordsOf(AMPLE_BITS, grams), wordsOf(1, 1 << Grams.BITS));
    long useful = Math.clamp(wordsOf(USEFUL_BITS, grams), 1, MAX_BORROWED_WORDS);
    long wanted = Math.max(Math.min(own, ample), useful);
    return (int) (fits(size, wanted) ? wanted : Math.clamp(own, 0, wanted));
  }

  /** Accounts for a summary, unless there is no room for it. */
  boolean take(long size, int words) {
    if (!fits(size, words)) {
      return false;
    }
    files++;
    textBytes += size;
    usedBytes += Summaries.bytesFor(words);
    return true;
  }

  /** Whether reading a file of this size is probably in vain. */
  boolean isSpentFor(long size) {
    return usedBytes + Math.min(size / TEXT_PER_BYTE, 1 << (Grams.BITS - 3)) > maxBytes;
  }

  Indexer.Extent extent() {
    return new Indexer.Extent(files, textBytes, usedBytes);
  }

  private boolean fits(long size, long words) {
    long used = usedBytes + Summaries.bytesFor(words);
    return used <= maxBytes && used <= (textBytes + size) / TEXT_PER_BYTE;
  }

  private static long wordsOf(int bitsPerGram, int grams) {
    return Math.ceilDiv((long) bitsPerGram * grams, Long.SIZE);
  }
}
