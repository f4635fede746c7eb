package dev.fleetbridge.policy.browser;

import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.browser.Fallback;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The {@code browser} section of device.yaml. */
public record BrowserPolicy(
    @Doc("Offer the browser tools. `fleetbridge browser setup` sets it.") @Default("false")
        boolean enabled,
    @Doc(
            "If any are listed, only these can be read or driven, and they need no approval: example.com, \"*.example.com\", localhost:3000.")
        @Default("[]")
        List<String> allowedDomains,
    @Doc("While allowed_domains is empty: where the first action needs no approval.") @Default("[]")
        List<String> trustedDomains,
    @Doc("May a client use its computer-use tool on Chrome's own pages: auto, ask_user or deny.")
        @Default("auto")
        Fallback fallback,
    @Doc(
            "The kinds of file that may be uploaded, or \"*\" for all. An empty list turns uploads off.")
        @Default(
            "[\"txt\", \"md\", \"csv\", \"pdf\", \"png\", \"jpg\", \"jpeg\", \"gif\", \"webp\", \"docx\", \"xlsx\", \"pptx\", \"odt\", \"ods\"]")
        List<String> uploadExtensions,
    @Doc("The most that one call may upload.")
        @Default("20971520")
        @Range(min = 1, max = 33_554_432)
        int maxUploadBytes,
    @Doc("The longest side of a screenshot, in pixels.")
        @Default("1568")
        @Range(min = 200, max = 4000)
        int screenshotMaxSide) {
  public BrowserPolicy {
    Stream.concat(allowedDomains.stream(), trustedDomains.stream()).forEach(DomainRule::parse);
  }

  /** Whether the site may be read and driven at all. */
  public boolean admits(WebOrigin origin) {
    return allowedDomains.isEmpty() || lists(allowedDomains, origin);
  }

  public List<DomainRule> allowedRules() {
    return allowedDomains.stream().map(DomainRule::parse).toList();
  }

  public boolean needsApproval(WebOrigin origin) {
    return !lists(allowedDomains, origin) && !lists(trustedDomains, origin);
  }

  public boolean mayUpload(String fileName) {
    String name = fileName.toLowerCase(Locale.ROOT);
    return uploadExtensions.stream()
        .map(kind -> kind.strip().toLowerCase(Locale.ROOT))
        .anyMatch(
            kind -> kind.equals("*") || name.endsWith(kind.startsWith(".") ? kind : "." + kind));
  }

  private static boolean lists(List<String> rules, WebOrigin origin) {
    return rules.stream().map(DomainRule::parse).anyMatch(rule -> rule.matches(origin));
  }
}
