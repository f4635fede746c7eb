package dev.fleetbridge.protocol.tools;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Every tool, in the order of its toolset's {@code permits} clause. */
public final class ToolCatalog {
  private static final Map<String, ToolSpec> BY_NAME = new LinkedHashMap<>();
  private static final Map<Class<?>, ToolSpec> BY_TYPE = new HashMap<>();

  static {
    for (Toolset toolset : Toolset.values()) {
      add(toolset, toolset.type());
    }
  }

  private ToolCatalog() {}

  private static void add(Toolset toolset, Class<?> type) {
    if (type.isSealed()) {
      for (Class<?> member : type.getPermittedSubclasses()) {
        add(toolset, member);
      }
    } else if (toolset != Toolset.UPSTREAM) {
      ToolSpec tool = ToolSpec.of(toolset, type.asSubclass(ToolCall.class));
      BY_NAME.put(tool.name(), tool);
      BY_TYPE.put(type, tool);
    }
  }

  public static Collection<ToolSpec> all() {
    return Collections.unmodifiableCollection(BY_NAME.values());
  }

  public static Optional<ToolSpec> find(String name) {
    return Optional.ofNullable(BY_NAME.get(name));
  }

  public static ToolSpec of(Class<? extends ToolCall> type) {
    return requireNonNull(BY_TYPE.get(type));
  }
}
