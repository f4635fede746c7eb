package dev.fleetbridge.gateway.http;

import dev.fleetbridge.gateway.oauth.Issuer;
import dev.fleetbridge.gateway.oauth.RedirectRule;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;

/** The origin by which the world reaches a gateway. */
public final class PublicUrl {
  private PublicUrl() {}

  /** The one spelling of it, or a refusal. */
  public static String checked(String text) {
    String url = text.strip().replaceFirst("(/mcp)?/?$", "");
    return RedirectRule.parse(url)
        .filter(uri -> uri.getRawPath().isEmpty() && uri.getRawQuery() == null)
        .filter(_ -> RedirectRule.ANY_HOST.allows(url))
        .map(Issuer::originOf)
        .orElseThrow(
            () ->
                new Refusal(
                    ErrorCode.INVALID_CONFIG,
                    "serve.public_url cannot be " + Names.quote(text) + ".",
                    "Give an https:// address with no path, such as https://fleet.example.com."));
  }
}
