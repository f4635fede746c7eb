package dev.fleetbridge.gateway.calls;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.tools.ToolSpec;
import java.util.List;
import java.util.Map;

/**
 * One valid call on several devices.
 *
 * @param actions one for each device where the caller may make it
 * @param refused why it may not on the others, by device
 */
record Spread(ToolSpec tool, List<Action> actions, Map<String, Problem> refused) {

  /**
   * A change on several devices is a risk of its own, if the gateway or any of them asks at all.
   */
  boolean needsApproval(Profile gateway) {
    return tool.effect().changes()
        && actions.size() > 1
        && actions.stream()
            .anyMatch(
                action ->
                    gateway.stricter(
                            Names.find(Profile.class, action.target().offer().getProfile())
                                .orElse(Profile.BALANCED))
                        != Profile.FULL);
  }

  /** It covers the devices too, so one that joins the selection later needs a new approval. */
  String fingerprint() {
    Action first = actions.getFirst();
    List<String> targets =
        actions.stream()
            .map(action -> action.target().name() + " " + action.target().keyPin())
            .sorted()
            .toList();
    return first.fingerprintOn(targets);
  }

  String deviceNames() {
    return actions.stream().map(action -> action.target().name()).collect(joining(", "));
  }
}
