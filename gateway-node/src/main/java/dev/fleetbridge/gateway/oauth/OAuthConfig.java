package dev.fleetbridge.gateway.oauth;

import dev.fleetbridge.policy.Selector;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Toolset;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The `oauth` section of gateway.yaml. */
public record OAuthConfig(
    @Doc("Let MCP clients sign in. Each gets only what the owner ticks on the consent page.")
        @Default("true")
        boolean enabled,
    @Doc("The most that a grant may hold, old ones too. Unset: any scope.")
        @Nullable Set<Scope> allowScopes,
    @Doc("The same for devices: names, or labels such as env=test.") @Default("[\"*\"]")
        Set<String> allowDevices,
    @Doc("The same for toolsets. Unset: any toolset.") @Nullable Set<Toolset> allowToolsets,
    @Doc("The hosts to which a client may have its code sent. * is any.")
        @Default(
            "[\"claude.ai\", \"claude.com\", \"chatgpt.com\", \"vscode.dev\", \"insiders.vscode.dev\", \"www.cursor.com\", \"localhost\", \"127.0.0.1\", \"[::1]\"]")
        List<String> allowedRedirectHosts,
    @Doc("Schemes of desktop apps to which it may be sent too, such as cursor.") @Default("[]")
        List<String> allowedRedirectSchemes,
    @Doc("Fetch the metadata of a client whose id is a URL. It needs outbound HTTPS.")
        @Default("true")
        boolean clientDocuments,
    @Doc("How long an access token lasts.") @Default("60") @Range(min = 1, max = 1440)
        int accessTokenMinutes,
    @Doc("A grant ends if it is not refreshed for this long.")
        @Default("30")
        @Range(min = 1, max = 3650)
        int refreshTokenDays,
    @Doc("How long a replaced refresh token still works. A later use of it revokes the grant.")
        @Default("120")
        @Range(min = 0, max = 3600)
        int refreshGraceSeconds) {

  public OAuthConfig {
    try {
      Selector.of(allowDevices);
    } catch (Refusal invalid) {
      throw new Refusal(
          ErrorCode.INVALID_CONFIG,
          "oauth.allow_devices: " + invalid.problem().message(),
          invalid.problem().remedy());
    }
  }

  public Caps caps() {
    return new Caps(
        Objects.requireNonNullElseGet(allowScopes, () -> EnumSet.allOf(Scope.class)),
        allowDevices,
        Objects.requireNonNullElseGet(allowToolsets, () -> EnumSet.allOf(Toolset.class)));
  }

  public RedirectRule redirects() {
    return new RedirectRule(allowedRedirectHosts, allowedRedirectSchemes);
  }

  public TokenMint.Lifetimes lifetimes() {
    return new TokenMint.Lifetimes(
        Duration.ofMinutes(accessTokenMinutes),
        Duration.ofDays(refreshTokenDays),
        Duration.ofSeconds(refreshGraceSeconds));
  }
}
