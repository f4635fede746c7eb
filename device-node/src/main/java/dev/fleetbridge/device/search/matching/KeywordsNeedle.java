package dev.fleetbridge.device.search.matching;

import java.util.List;

/**
 * Any of several ASCII texts, in one pass. It looks at four bytes every few positions, close enough
 * together that one look falls within the shortest text wherever that lies.
 */
final class KeywordsNeedle implements Needle {
  static final int MIN_LENGTH = Integer.BYTES + 1;

  private static final int MAX_STRIDE = 6;
  private static final int HASH_BITS = 14;
  private static final int CASE_BITS = 0x20202020;

  private final List<TextNeedle> keywords;
  private final int stride;
  private final boolean[] pieces = new boolean[1 << HASH_BITS];

  KeywordsNeedle(List<TextNeedle> keywords) {
    this.keywords = keywords;
    int shortest = keywords.stream().mapToInt(TextNeedle::length).min().orElseThrow();
    stride = Math.min(shortest - Integer.BYTES + 1, MAX_STRIDE);
    for (TextNeedle keyword : keywords) {
      for (int offset = 0; offset < stride; offset++) {
        pieces[hash(keyword.bytes(), offset)] = true;
      }
    }
  }

  @Override
  public int find(byte[] text, int from, int to) {
    int end = to - Integer.BYTES + 1;
    for (int at = skip(text, from, end); at < end; at = skip(text, at + stride, end)) {
      for (int start = Math.max(from, at - stride + 1); start <= at; start++) {
        for (TextNeedle keyword : keywords) {
          if (start + keyword.length() <= to && keyword.isAt(text, start)) {
            return start;
          }
        }
      }
    }
    return to;
  }

  @Override
  public double frequency() {
    return keywords.stream().mapToDouble(TextNeedle::frequency).sum();
  }

  @Override
  public double passes() {
    return (5.0 + keywords.size() / 4.0) / stride;
  }

  @Override
  public boolean isAscii() {
    return true;
  }

  private int skip(byte[] text, int from, int end) {
    int at = from;
    while (at < end && !pieces[hash(text, at)]) {
      at += stride;
    }
    return at;
  }

  private static int hash(byte[] text, int at) {
    return ((Words.readInt(text, at) | CASE_BITS) * 0x9e3779b9) >>> (Integer.SIZE - HASH_BITS);
  }
}
