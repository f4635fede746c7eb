package dev.fleetbridge.gateway.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.shape.Shapes;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedirectRuleTest {
  private static final RedirectRule DEFAULT = config("{}").redirects();

  private static OAuthConfig config(String json) {
    return Shapes.read(OAuthConfig.class, Json.parse(json.getBytes(UTF_8)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "https://claude.ai/api/mcp/auth_callback",
        "https://chatgpt.com/connector_platform_oauth_redirect",
        "https://vscode.dev/redirect",
        "https://www.cursor.com/agents/mcp/oauth/callback",
        "http://localhost:8787/callback",
        "http://127.0.0.1/",
        "http://[::1]:5/callback"
      })
  void the_well_known_clients_need_no_config(String redirect) {
    assertThat(DEFAULT.allows(redirect)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "http://claude.ai/callback",
        "https://claude.ai.example.test/callback",
        "https://claude.ai@example.test/callback",
        "https://user@claude.ai/callback",
        "https://claude.ai\\@example.test/",
        "https://claude.ai/callback#fragment",
        "https://claude.ai/café",
        "http://localhost.example.test/",
        "//claude.ai/callback",
        "javascript://claude.ai/%0aalert(1)",
        ""
      })
  void an_address_that_only_looks_like_theirs_is_refused(String redirect) {
    assertThat(DEFAULT.allows(redirect)).isFalse();
  }

  @Test
  void a_desktop_app_s_scheme_must_be_listed() {
    String cursor = "cursor://anysphere.cursor-mcp/oauth/callback";

    assertThat(DEFAULT.allows(cursor)).isFalse();
    assertThat(config("{\"allowed_redirect_schemes\": [\"cursor\"]}").redirects().allows(cursor))
        .isTrue();
  }

  @Property(tries = 50, seed = "1")
  void only_a_loopback_address_may_change_its_port(
      @ForAll @IntRange(min = 1, max = 65_535) int port) {
    assertThat(
            RedirectRule.matches(
                "http://localhost/callback", "http://localhost:" + port + "/callback"))
        .isTrue();
    assertThat(
            RedirectRule.matches(
                "http://localhost/callback", "http://localhost:" + port + "/other"))
        .isFalse();
    assertThat(
            RedirectRule.matches(
                "https://claude.ai/callback", "https://claude.ai:" + port + "/callback"))
        .isFalse();
  }

  @Property(tries = 500, seed = "1")
  void whatever_follows_an_allowed_host_cannot_lead_a_browser_to_another(
      @ForAll
          @Chars({'a', '.', '@', ':', '/', '\\', '?', '#', '%', '1', ' ', '\t'})
          @StringLength(max = 6)
          String rest) {
    if (DEFAULT.allows("https://claude.ai" + rest)) {
      assertThat(rest).matches("(:[0-9]*)?([/?][^#\\\\\\s]*)?");
    }
  }
}
