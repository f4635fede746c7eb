package dev.fleetbridge.policy;

import dev.fleetbridge.protocol.Names;
import java.util.List;

/** One reason why a call is dangerous, in words that its owner can judge. */
public record Risk(Kind kind, String reason) {

  public static List<String> kinds(List<Risk> risks) {
    return risks.stream().map(risk -> Names.of(risk.kind())).distinct().toList();
  }

  /** An approval covers kinds, so a call that gains a new kind of risk asks again. */
  public enum Kind {
    PERMANENT_DELETE,
    PROTECTED_FILE,
    NETWORK,
    INSTALL,
    DESTRUCTIVE_COMMAND,
    DESTRUCTIVE_GIT,
    KILL_PROCESS,
    BROWSER_ORIGIN,
    UPSTREAM_TOOL,
    /** The owner has asked to approve it under the full profile too. */
    ALWAYS_APPROVE,
    /** Refused under every profile, with or without approval. */
    CATASTROPHIC
  }
}
