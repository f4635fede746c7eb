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
