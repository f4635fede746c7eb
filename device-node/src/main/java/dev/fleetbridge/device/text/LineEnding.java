package dev.fleetbridge.device.text;

/** How a file ends its lines. Tools always show and take {@code \n}. */
public enum LineEnding {
  LF("\n"),
  CRLF("\r\n"),
  CR("\r");

  private final String text;

  LineEnding(String text) {
    this.text = text;
  }

  /** The ending of the first line. A lone CR counts only in a text that has no LF at all. */
  public static LineEnding of(String text) {
    int feed = text.indexOf('\n');
    if (feed < 0) {
      return text.indexOf('\r') < 0 ? LF : CR;
    }
    return feed > 0 && text.charAt(feed - 1) == '\r' ? CRLF : LF;
  }

  /** The character that is last in every line. */
  public char terminator() {
    return this == CR ? '\r' : '\n';
  }

  /** Text from a file of this kind, as tools show it. */
  public String toPlain(String saved) {
    return this == CR ? saved.replace('\r', '\n') : saved.replace("\r\n", "\n");
  }

  /** A caller's text, as a file of this kind holds it. */
  public String toSaved(String given) {
    String plain = LF.toPlain(given);
    return this == LF ? plain : plain.replace("\n", text);
  }
}
