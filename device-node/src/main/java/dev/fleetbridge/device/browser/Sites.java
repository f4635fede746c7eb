package dev.fleetbridge.device.browser;

import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.policy.browser.BrowserPolicy;
import dev.fleetbridge.policy.browser.WebOrigin;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.browser.Fallback;
import java.util.List;
import java.util.regex.Pattern;

/** The policy's word on an address. */
record Sites(BrowserPolicy policy) {
  private static final Pattern BROWSERS_OWN =
      Pattern.compile("(chrome|chrome-extension|chrome-untrusted|devtools|edge|brave):");

  /** The origin of an address that may be read. */
  WebOrigin admitted(String url) {
    WebOrigin origin = WebOrigin.of(url).orElseThrow(() -> notWeb(url));
    if (!policy.admits(origin)) {
      throw new Refusal(
          ErrorCode.DOMAIN_BLOCKED,
          origin + " is not among this device's allowed domains.",
          "Its owner can add it to browser.allowed_domains in device.yaml.");
    }
    return origin;
  }

  boolean admits(String url) {
    return WebOrigin.of(url).filter(policy::admits).isPresent();
  }

  /** What the first action on an origin risks. */
  List<Risk> risksOn(WebOrigin origin) {
    return policy.needsApproval(origin)
        ? List.of(
            new Risk(
                Risk.Kind.BROWSER_ORIGIN,
                "It acts on "
                    + origin
                    + " in the person's signed-in browser. Approving lets this caller go on acting there."))
        : List.of();
  }

  private Refusal notWeb(String url) {
    if (BROWSERS_OWN.matcher(url).lookingAt()) {
      Fallback fallback = policy.fallback();
      return new Refusal(
          ErrorCode.UNSUPPORTED_SURFACE,
          "This is one of the browser's own pages, which no extension can reach.",
          "fallback action=%s scope=%s. %s"
              .formatted(Names.of(fallback), Fallback.SCOPE, fallback.advice()));
    }
    return new Refusal(
        ErrorCode.POLICY_DENIED,
        "Only http and https pages can be used, and this is "
            + Names.quote(url.split(":", 2)[0] + ":")
            + ".",
        "Give browser_navigate an address that starts with https:// or http://.");
  }
}
