package dev.fleetbridge.policy;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.tools.Effect;
import java.util.List;
import java.util.Set;

/** How much a device does without asking, from least to most. */
public enum Profile {
  /** Only reads. */
  STRICT,
  /** Asks before anything risky. */
  BALANCED,
  /** Asks only about the tools that the owner has named for it. */
  FULL;

  public Profile stricter(Profile other) {
    return compareTo(other) <= 0 ? this : other;
  }

  public boolean permits(Effect effect) {
    return this != STRICT || !effect.changes();
  }

  public boolean asksAbout(Risk.Kind kind) {
    return kind == Risk.Kind.ALWAYS_APPROVE
        ? this != STRICT
        : this == BALANCED && kind != Risk.Kind.CATASTROPHIC;
  }

  /** Decides a call with these risks, given the kinds that the owner has approved for it. */
  public Verdict decide(Effect effect, List<Risk> risks, Set<Risk.Kind> approved) {
    for (Risk risk : risks) {
      if (risk.kind() == Risk.Kind.CATASTROPHIC) {
        return new Verdict.Blocked(
            new Problem(
                ErrorCode.COMMAND_DENIED,
                risk.reason(),
                "No profile or approval allows this. If it is really needed, the owner can run it by hand."));
      }
    }
    if (!permits(effect)) {
      return new Verdict.Blocked(
          new Problem(
              ErrorCode.POLICY_DENIED,
              "The profile is strict, which only reads.",
              "The owner can set `profile: balanced` in device.yaml and gateway.yaml."));
    }
    boolean asks =
        risks.stream().anyMatch(risk -> asksAbout(risk.kind()) && !approved.contains(risk.kind()));
    return asks ? new Verdict.NeedsApproval(risks) : new Verdict.Allowed();
  }
}
