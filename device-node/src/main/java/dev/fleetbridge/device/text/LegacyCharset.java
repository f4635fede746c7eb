package dev.fleetbridge.device.text;

import java.nio.charset.Charset;
import org.mozilla.universalchardet.UniversalDetector;

/** The encoding of text that is not Unicode. */
final class LegacyCharset {
  private static final Charset WESTERN = Charset.forName("windows-1252");
  private static final int WORD_BYTES = 4;

  private LegacyCharset() {}

  /**
   * The detector judges alphabets by their non-ASCII letters alone, so to it the "üß" of "Grüße" is
   * Cyrillic. Real text in another alphabet has whole words of them.
   */
  static Charset of(byte[] sample) {
    var detector = new UniversalDetector();
    detector.handleData(sample);
    detector.dataEnd();
    String name = detector.getDetectedCharset();
    if (name == null || !Charset.isSupported(name)) {
      return WESTERN;
    }
    // These two share their small letters, so short texts tie, and only one is still in use.
    Charset guess = Charset.forName(name.equals("MACCYRILLIC") ? "windows-1251" : name);
    boolean isAlphabet = guess.canEncode() && guess.newEncoder().maxBytesPerChar() == 1;
    return isAlphabet && !hasNonAsciiWord(sample) ? WESTERN : guess;
  }

  private static boolean hasNonAsciiWord(byte[] sample) {
    int run = 0;
    for (int at = 0; at < sample.length && run < WORD_BYTES; at++) {
      run = sample[at] < 0 ? run + 1 : 0;
    }
    return run == WORD_BYTES;
  }
}
