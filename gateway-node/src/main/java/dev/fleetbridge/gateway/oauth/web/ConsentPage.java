package dev.fleetbridge.gateway.oauth.web;

import static dev.fleetbridge.gateway.signin.OwnerPages.escape;
import static java.util.stream.Collectors.joining;

import dev.fleetbridge.gateway.oauth.Caps;
import dev.fleetbridge.gateway.oauth.Client;
import dev.fleetbridge.gateway.oauth.Issuer;
import dev.fleetbridge.gateway.oauth.RedirectRule;
import dev.fleetbridge.gateway.signin.OwnerPages;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.policy.Selector;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.Toolset;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.pekko.http.javadsl.model.HttpResponse;
import org.jspecify.annotations.Nullable;

/** The page on which the owner decides. The choices come from the declarations and the caps. */
record ConsentPage(Petition petition, Caps caps, List<Device> devices) {
  private static final int MAX_DEVICES_LISTED = 200;

  private static final Map<String, String> MEANINGS =
      Map.of(
          "computer:read", "Read and search files",
          "computer:write", "Change and delete files",
          "computer:execute", "Run commands",
          "computer:process", "List and end processes",
          "desktop:observe", "See window titles",
          "media:discover", "Count cameras and sound devices",
          "browser:read", "Read pages in a browser",
          "browser:act", "Click and type in a browser");

  static HttpResponse refusal(String why) {
    return OwnerPages.page(
            "This request cannot be answered",
            "<p class=\"notice bad\">%s</p><p>Nothing was granted.</p>".formatted(escape(why)))
        .withStatus(400);
  }

  HttpResponse showing(Ticks ticks, @Nullable Problem problem) {
    return OwnerPages.pageThatLeaves(
        "Let “" + petition.client().name() + "” use your computers?",
        """
        <link rel="stylesheet" href="/dashboard/assets/consent.css">
        <p class="muted">%s</p>
        %s%s
        <form method="post">
        <fieldset><legend>What it may do</legend><div class="rows">%s</div></fieldset>
        <fieldset><legend>On which devices</legend><div class="rows scroll">%s%s</div>
        <input name="selector" value="%s" aria-label="Other devices" placeholder="Or type names, or labels like env=test" autocomplete="off">
        </fieldset>
        <fieldset><legend>With which toolsets</legend><div class="chips">%s</div></fieldset>
        <small>Each device's own policy still applies. You can revoke this at any time.</small>
        <div class="actions">
        <button name="decision" value="allow" class="primary">Allow</button>
        <button name="decision" value="deny">Deny</button>
        </div>
        </form>
        """
            .formatted(
                provenance(),
                destination(),
                problem == null
                    ? ""
                    : "<p class=\"notice bad\" role=\"alert\">%s %s</p>"
                        .formatted(escape(problem.message()), escape(problem.remedy())),
                caps.scopes().stream()
                    .sorted()
                    .map(scope -> scope(scope, ticks))
                    .collect(joining()),
                choice(
                    "device", Ticks.EVERY_DEVICE, ticks.devices(), "Every device", everyDevice()),
                devices.stream()
                    .limit(MAX_DEVICES_LISTED)
                    .map(device -> device(device, ticks))
                    .collect(joining()),
                escape(ticks.typed()),
                caps.toolsets().stream()
                    .sorted()
                    .map(toolset -> toolset(toolset, ticks))
                    .collect(joining())));
  }

  private String provenance() {
    Client client = petition.client();
    return switch (client.kind()) {
      case REGISTERED -> "The client chose that name itself, so go by the address below.";
      case DOCUMENT -> "The client is described at <code>" + escape(client.id()) + "</code>.";
      case MANUAL -> "You added this client.";
    };
  }

  private String destination() {
    URI redirect = URI.create(petition.redirect());
    boolean onTheWeb =
        redirect.getScheme().equalsIgnoreCase("https") && !RedirectRule.isLoopback(redirect);
    return (onTheWeb
            ? "<p class=\"notice info\">Access goes to <strong>%s</strong>. Go on only if you started this there just now.</p>"
            : "<p class=\"notice warn\">Access goes to the program at <strong>%s</strong> on this computer, and any program can claim that address. Go on only if you started this just now.</p>")
        .formatted(escape(Issuer.originOf(redirect)));
  }

  private String scope(Scope scope, Ticks ticks) {
    String id = Names.of(scope);
    String badge =
        petition.asked().contains(scope) ? " <span class=\"badge info\">asked for</span>" : "";
    return choice("scope", id, ticks.scopes(), MEANINGS.getOrDefault(id, id) + badge, id);
  }

  private String everyDevice() {
    return "Those enrolled later too"
        + (caps.devices() instanceof Selector.Everything ? "" : ", within oauth.allow_devices");
  }

  private static String device(Device device, Ticks ticks) {
    String labels =
        device.terms().labels().entrySet().stream().map(Object::toString).collect(joining(", "));
    return choice("device", device.name(), ticks.devices(), escape(device.name()), labels);
  }

  private static String toolset(Toolset toolset, Ticks ticks) {
    String name = Names.of(toolset);
    return choice("toolset", name, ticks.toolsets(), name, "");
  }

  private static String choice(
      String field, String value, Set<String> ticked, String html, String note) {
    return "<label class=\"choice\"><input type=\"checkbox\" name=\"%s\" value=\"%s\"%s><span>%s</span><small>%s</small></label>"
        .formatted(
            field, escape(value), ticked.contains(value) ? " checked" : "", html, escape(note));
  }
}
