package dev.fleetbridge.protocol.tools;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * What a text argument is, which decides how it is audited and routed. One without a role counts as
 * content: the audit log gets only its size and hash.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Role {
  Kind value();

  /** The roles. */
  enum Kind {
    /** A path on the device. It is audited as given, and the boundary gate probes it. */
    PATH,
    /**
     * An id from {@link dev.fleetbridge.protocol.Handles}. It picks the device if none is named.
     */
    HANDLE,
    /** A command line. The audit log gets its program's name, size and hash. */
    COMMAND,
    /** A name that cannot hold content or secrets. It is audited as given. */
    NAME
  }
}
