package dev.fleetbridge.device.browser;

import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.policy.browser.WebOrigin;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Sha256;
import dev.fleetbridge.protocol.tools.browser.BrowserTool;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The origins on which the owner has let each caller act, until the workers stop. */
final class ApprovedOrigins {
  private static final int MAX_REMEMBERED = 10_000;

  private record Leave(String caller, WebOrigin origin) {}

  private final Map<Leave, Boolean> approved = Recent.map(MAX_REMEMBERED);

  /** For each call that asked, the origins that the owner may have been shown. */
  private final Map<String, Set<WebOrigin>> shown = Recent.map(MAX_REMEMBERED);

  synchronized void asking(BrowserTool call, WebOrigin origin) {
    shown.computeIfAbsent(keyOf(call), _ -> new HashSet<>()).add(origin);
  }

  /** An approval names a call, and a click names no origin, so its tab may have moved since. */
  synchronized void require(Job job, BrowserTool call, WebOrigin origin, List<Risk> risks) {
    var leave = new Leave(job.caller(), origin);
    if (risks.isEmpty()
        || !job.profile().asksAbout(Risk.Kind.BROWSER_ORIGIN)
        || approved.getOrDefault(leave, false)) {
      return;
    }
    if (!job.isApproved(Risk.Kind.BROWSER_ORIGIN)) {
      asking(call, origin);
    } else if (!Set.of(origin).equals(shown.remove(keyOf(call)))) {
      throw new Refusal(
          ErrorCode.POLICY_DENIED,
          "The approval may have been given for a site other than " + origin + ", so nothing ran.",
          "Repeat the call to ask for this one.");
    }
    job.require(risks);
    approved.put(leave, true);
  }

  private static String keyOf(BrowserTool call) {
    return call.getClass().getSimpleName() + Sha256.hex(Json.bytes(call));
  }
}
