package dev.fleetbridge.policy;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.protocol.Problem;
import java.util.List;

/** What a profile makes of a call. */
public sealed interface Verdict {
  record Allowed() implements Verdict {}

  record NeedsApproval(List<Risk> risks) implements Verdict {
    public String reasons() {
      return risks.stream().map(Risk::reason).distinct().collect(joining(" "));
    }
  }

  record Blocked(Problem problem) implements Verdict {}
}
