package dev.fleetbridge.device.sandbox.broker;

import java.nio.file.Path;

/** What one command may do with a real path, as it is named in its sandbox. */
public interface Rules {
  /** To alter is to change a name, a mode or a time. */
  enum Use {
    READ,
    WRITE,
    ALTER
  }

  /** Whether the sandbox allows this at all. Mounts bind the broker, but Landlock does not. */
  boolean reaches(Path path, Use use);

  /** Whether it, or a folder above it in its root, must not be read. */
  boolean hides(Path path);

  /** Whether it, or a folder above it, must not be changed. */
  boolean protects(Path path, boolean isFolder);

  /** Whether it was hidden or protected when the command started, or leads to what was. */
  boolean pins(Path path);

  /** Whether the name of this folder has a part in what is hidden or protected below it. */
  boolean dependOn(Path folder);

  boolean isInRoot(Path path);
}
