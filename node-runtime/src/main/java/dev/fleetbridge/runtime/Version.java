package dev.fleetbridge.runtime;

import static java.util.Objects.requireNonNullElse;

/** The version of this build. */
public final class Version {
  /** From the jar's manifest; classes outside a jar have none. */
  public static final String CURRENT =
      requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "development");

  private Version() {}
}
