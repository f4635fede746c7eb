package dev.fleetbridge.protocol;

import java.util.Set;

/** A kind of access that a token holds and that a device was enrolled for. */
public enum Scope {
  READ("computer:read"),
  WRITE("computer:write"),
  EXECUTE("computer:execute"),
  PROCESS("computer:process"),
  OBSERVE_DESKTOP("desktop:observe"),
  DISCOVER_MEDIA("media:discover"),
  READ_BROWSER("browser:read"),
  DRIVE_BROWSER("browser:act");

  public static final Set<Scope> DEFAULTS = Set.of(READ, WRITE, EXECUTE, PROCESS);

  private final String id;

  Scope(String id) {
    this.id = id;
  }

  @Override
  public String toString() {
    return id;
  }
}
