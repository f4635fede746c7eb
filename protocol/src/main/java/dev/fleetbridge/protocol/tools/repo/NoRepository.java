package dev.fleetbridge.protocol.tools.repo;

import dev.fleetbridge.protocol.tools.ToolResult;

/** What the git tools say of a folder that git does not manage. */
public record NoRepository(String path, boolean repository) implements ToolResult {
  public NoRepository(String path) {
    this(path, false);
  }

  @Override
  public String render() {
    return path + " is not in a git repository, or the top of its repository is not shared.";
  }
}
