package dev.fleetbridge.bench.client;

/** A system answered, but not with what was asked for. The row then has no figure. */
public final class WrongReply extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int SHOWN_CHARS = 400;

  public WrongReply(String expected, String got) {
    super("expected " + shorten(expected) + " but got: " + shorten(got));
  }

  private static String shorten(String text) {
    return text.length() <= SHOWN_CHARS ? text : text.substring(0, SHOWN_CHARS) + "...";
  }
}
