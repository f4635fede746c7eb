package dev.fleetbridge.protocol;

/** The gateway's owner as a caller, who sees and can end what any token has left on a device. */
public final class Owner {
  /** Its id and its name. No token can have either, since the word is not plain. */
  public static final String CALLER = "(owner)";

  private Owner() {}
}
