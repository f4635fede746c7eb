package dev.fleetbridge.protocol.tools.browser;

/** Whether a client may use its own computer-use tool on Chrome's own pages and native dialogs. */
public enum Fallback {
  AUTO(
      "A computer-use tool may be used on that surface alone; return to these tools straight after."),
  ASK_USER("Ask the user before using a computer-use tool on that surface alone."),
  DENY("Do not use a computer-use tool on it. Ask the user to do it by hand.");

  public static final String SCOPE = "chrome-only";

  private final String advice;

  Fallback(String advice) {
    this.advice = advice;
  }

  public String advice() {
    return advice;
  }
}
