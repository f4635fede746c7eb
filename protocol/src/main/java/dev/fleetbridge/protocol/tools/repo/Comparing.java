package dev.fleetbridge.protocol.tools.repo;

import org.jspecify.annotations.Nullable;

/** The arguments that say which changes git_diff and review_diff look at. */
public interface Comparing {
  String cwd();

  @Nullable String path();

  boolean staged();

  @Nullable String base();

  @Nullable String commit();
}
