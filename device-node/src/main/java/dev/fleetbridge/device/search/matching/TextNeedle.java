package dev.fleetbridge.device.search.matching;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;

/** Text in any case. It looks for the two rarest bytes together, then for the rest. */
final class TextNeedle implements Needle {
  /** Checking a longer text at each position would make the worst case quadratic. */
  private static final int MAX_LENGTH = 32;

  /** The characters of code and prose, the commonest first. */
  private static final String BY_FREQUENCY = " *etanriosclpdmu.hf/g,()b0yv_;=w\"1x-k{}2:<>'j\t";

  private final byte[] folded;

  /** The bits of each byte that depend on the case. */
  private final byte[] masks;

  private final int first;
  private final int second;

  private TextNeedle(byte[] text, byte[] caseBits) {
    masks = Arrays.copyOf(caseBits, Math.min(text.length, MAX_LENGTH));
    folded = new byte[masks.length];
    for (int i = 0; i < folded.length; i++) {
      folded[i] = (byte) (text[i] | masks[i]);
    }
    first = rarest(-1);
    second = folded.length == 1 ? first : rarest(first);
  }

  /** The best needle that any line with this text holds, if there is one. */
  static Optional<TextNeedle> within(String text) {
    var needles = new ArrayList<TextNeedle>();
    var bytes = new ByteArrayOutputStream();
    var masks = new ByteArrayOutputStream();
    int[] characters = text.codePoints().toArray();
    for (int i = 0; i <= characters.length; i++) {
      byte[] bits =
          i == characters.length || !isPlain(characters[i])
              ? null
              : Cases.differingBits(characters[i]);
      if (bits != null) {
        bytes.writeBytes(Character.toString(characters[i]).getBytes(UTF_8));
        masks.writeBytes(bits);
      } else if (bytes.size() > 0) {
        needles.add(new TextNeedle(bytes.toByteArray(), masks.toByteArray()));
        bytes.reset();
        masks.reset();
      }
    }
    return needles.stream().min(Comparator.comparingDouble(TextNeedle::frequency));
  }

  /** The replacement character also stands for any bytes that are not valid. */
  private static boolean isPlain(int character) {
    return character != Utf8.REPLACEMENT;
  }

  @Override
  public double passes() {
    return 1;
  }

  @Override
  public boolean isAscii() {
    return IntStream.range(0, folded.length).allMatch(i -> folded[i] >= 0);
  }

  @Override
  public int find(byte[] text, int from, int to) {
    int end = to - folded.length + 1;
    for (int at = from; at < end; ) {
      at = skip(text, at, end);
      for (int stop = Math.min(end, at + 16); at < stop; at++) {
        if ((text[at + first] | masks[first]) == folded[first] && isAt(text, at)) {
          return at;
        }
      }
    }
    return to;
  }

  /** Passes over stretches of 16 positions at which the two rare characters do not both fit. */
  private int skip(byte[] text, int from, int end) {
    long one = Words.ONES * Byte.toUnsignedInt(folded[first]);
    long other = Words.ONES * Byte.toUnsignedInt(folded[second]);
    long compared = ~(Words.ONES * (masks[first] | masks[second]));
    int at = from;
    for (; at < end - 15; at += 16) {
      long low = (Words.read(text, at + first) ^ one) | (Words.read(text, at + second) ^ other);
      long high =
          (Words.read(text, at + first + 8) ^ one) | (Words.read(text, at + second + 8) ^ other);
      low &= compared;
      high &= compared;
      if (((((low - Words.ONES) & ~low) | ((high - Words.ONES) & ~high)) & Words.HIGH_BITS) != 0) {
        break;
      }
    }
    return at;
  }

  int length() {
    return folded.length;
  }

  byte[] bytes() {
    return folded;
  }

  boolean isAt(byte[] text, int at) {
    for (int i = 0; i < folded.length; i++) {
      if ((text[at + i] | masks[i]) != folded[i]) {
        return false;
      }
    }
    return true;
  }

  @Override
  public double frequency() {
    double share = 1;
    for (byte c : folded) {
      share *= 2 * frequencyOf(c); // Neighbouring characters are not independent.
    }
    return share;
  }

  /** A neighbour of the first choice tends to occur with it, so it counts as commoner. */
  private int rarest(int taken) {
    int best = 0;
    double lowest = Double.MAX_VALUE;
    for (int i = 0; i < folded.length; i++) {
      double share = frequencyOf(folded[i]) * (taken >= 0 && Math.abs(i - taken) == 1 ? 4 : 1);
      if (i != taken && share < lowest) {
        best = i;
        lowest = share;
      }
    }
    return best;
  }

  private static double frequencyOf(byte c) {
    if (c < 0) {
      return Utf8.isContinuation(c) ? 0.005 : 0.1;
    }
    int rank = BY_FREQUENCY.indexOf(c);
    return rank < 0 ? 0.001 : 0.3 / (1 + rank + rank * rank / 10.0);
  }
}
