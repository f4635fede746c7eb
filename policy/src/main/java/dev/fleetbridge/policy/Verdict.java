package dev.fleetbridge.policy;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Problem;
import java.util.List;

/** What a profile makes of a call. */
public sealed interface Verdict {
  record Allowed() implements Verdict {}

  record NeedsApproval(List<Risk> risks) implements Verdict {
    public List<String> kinds() {
      return risks.stream().map(risk -> Names.of(risk.kind())).distinct().toList();
    }

    public String reasons() {
      return risks.stream().map(Risk::reason).distinct().collect(joining(" "));
    }
  }

  record Blocked(Problem problem) implements Verdict {}
}
