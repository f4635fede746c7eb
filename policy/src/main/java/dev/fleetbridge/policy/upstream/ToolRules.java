package dev.fleetbridge.policy.upstream;

import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.policy.ToolFilter;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Key;
import java.util.List;
import java.util.function.Predicate;

/** A server's {@code policy}. Each list names tools with or without the server's prefix. */
@Key
public record ToolRules(
    @Key("default") @Default("approval") Standing otherwise,
    @Default("false") boolean trustAnnotations,
    @Default("[]") List<String> readOnlyTools,
    @Default("[]") List<String> alwaysApproveTools,
    @Default("[]") List<String> allowedTools,
    @Default("[]") List<String> deniedTools) {

  /** How a tool is treated. */
  public enum Standing {
    /** Changes nothing, so it runs under every profile. */
    READ_ONLY,
    /** A change that needs no approval. */
    ALLOW,
    /** Needs approval under balanced. */
    APPROVAL,
    /** Needs approval under full too. */
    ALWAYS_APPROVE,
    DENY;

    public List<Risk> risksOf(String tool) {
      return switch (this) {
        case READ_ONLY, ALLOW, DENY -> List.of();
        case APPROVAL ->
            List.of(
                new Risk(
                    Risk.Kind.UPSTREAM_TOOL,
                    tool + " belongs to an upstream server, and is not listed as read-only."));
        case ALWAYS_APPROVE ->
            List.of(
                new Risk(
                    Risk.Kind.ALWAYS_APPROVE,
                    "The device's owner approves every call of " + tool + "."));
      };
    }
  }

  /**
   * The strictest rule that names the tool decides. Only a pattern with {@code __} is tried on the
   * prefix, or {@code list*} would name every tool of the server listmonk.
   */
  public Standing standingOf(
      String ownName, String prefix, String publicName, boolean claimsReadOnly) {
    Predicate<List<String>> isIn =
        list ->
            ToolFilter.names(list, ownName)
                || ToolFilter.names(list, publicName.substring(prefix.length()))
                || ToolFilter.names(
                    list.stream().filter(pattern -> pattern.contains("__")).toList(), publicName);
    if (isIn.test(deniedTools) || (!allowedTools.isEmpty() && !isIn.test(allowedTools))) {
      return Standing.DENY;
    }
    if (isIn.test(alwaysApproveTools)) {
      return Standing.ALWAYS_APPROVE;
    }
    return isIn.test(readOnlyTools) || (trustAnnotations && claimsReadOnly)
        ? Standing.READ_ONLY
        : otherwise;
  }
}
