package dev.fleetbridge.policy;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.Toolset;
import java.util.EnumSet;
import java.util.Set;

/**
 * What one token may do.
 *
 * @param devices the terms of a {@link Selector}; none for every device, present and future
 * @param toolsets empty for any toolset
 */
public record Grant(Set<Scope> scopes, Set<String> devices, Set<Toolset> toolsets, Route route) {
  public static final Grant DEFAULT = new Grant(Scope.DEFAULTS, Set.of(), Set.of(), Route.COMPUTER);

  /** The endpoint that a token is for. Each refuses the others'. */
  public enum Route {
    COMPUTER("/mcp"),
    FILES("/mcp/files"),
    REST("/api/v1/tool"),
    METRICS("/metrics");

    private final String path;

    Route(String path) {
      this.path = path;
    }

    public String path() {
      return path;
    }
  }

  public Selector selector() {
    return devices.isEmpty() ? new Selector.Everything() : Selector.of(devices);
  }

  public boolean includes(Toolset toolset) {
    return toolsets.isEmpty() || toolsets.contains(toolset);
  }

  /** The toolsets served for a request. With none asked for: the token's own, else the defaults. */
  public Set<Toolset> select(Set<Toolset> asked) {
    var selected = EnumSet.noneOf(Toolset.class);
    for (Toolset toolset : Toolset.values()) {
      boolean wanted =
          asked.isEmpty()
              ? !toolsets.isEmpty() || toolset.listedByDefault()
              : asked.contains(toolset);
      if (wanted && includes(toolset)) {
        selected.add(toolset);
      }
    }
    return selected;
  }
}
