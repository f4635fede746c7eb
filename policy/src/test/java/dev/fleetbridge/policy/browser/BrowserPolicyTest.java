package dev.fleetbridge.policy.browser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.shape.Shapes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BrowserPolicyTest {
  private static BrowserPolicy with(String key, String... values) {
    return Shapes.read(BrowserPolicy.class, Json.object().set(key, Json.tree(values)));
  }

  @ParameterizedTest
  @CsvSource({
    "example.com, https://example.com/a, true", "Example.COM, http://example.com.:8080/, true",
    "example.com, https://www.example.com/, false", "*.example.com, https://a.b.example.com/, true",
    "*.example.com, https://badexample.com/, false",
        "example.com, https://example.com.other.test/, false",
    "example.com, https://example.com@other.test/, false",
        "example.com, https://other.test/example.com, false",
    "localhost:3000, http://localhost:3000/, true", "localhost:3000, http://localhost:3001/, false",
    "[::1], http://[::1]:80/, true", "example.com, blob:https://example.com/1234, true"
  })
  void a_rule_admits_its_own_host_only(String rule, String url, boolean admitted) {
    assertThat(with("allowed_domains", rule).admits(WebOrigin.of(url).orElseThrow()))
        .isEqualTo(admitted);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "file:///etc/hosts",
        "view-source:https://a.test/",
        "https://a.test\\@b.test/",
        " https://a.test/",
        "about:blank"
      })
  void only_a_web_address_as_chrome_spells_it_has_an_origin(String url) {
    assertThat(WebOrigin.of(url)).isEmpty();
  }

  @Test
  void a_trusted_domain_needs_no_approval_and_shuts_out_no_other() {
    BrowserPolicy policy = with("trusted_domains", "a.test");
    WebOrigin other = WebOrigin.of("https://b.test/").orElseThrow();

    assertThat(policy.needsApproval(WebOrigin.of("https://a.test/").orElseThrow())).isFalse();
    assertThat(policy.admits(other) && policy.needsApproval(other)).isTrue();
    assertThatThrownBy(() -> with("allowed_domains", "https://a.test/"))
        .hasMessageContaining("no scheme or path");
  }

  @Test
  void a_kind_of_file_is_its_last_extension_in_any_case() {
    assertThat(with("upload_extensions", ".PDF").mayUpload("Scan.pdf")).isTrue();
    assertThat(with("upload_extensions", "pdf").mayUpload("scan.pdf.exe")).isFalse();
    assertThat(with("upload_extensions", "*").mayUpload("Makefile")).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[value^=a]",
        "[ VALUE $= a]",
        "[*|value=a]",
        "[v\\61lue=a]",
        "[/**/value=a]",
        "form:has([value*=a])"
      })
  void a_selector_cannot_test_a_value_however_it_is_spelled(String selector) {
    assertThatThrownBy(() -> CssSelectors.check(selector)).hasMessageContaining("password");
    CssSelectors.check("input[name=value][data-value^=a], [disabled]");
  }

  @Test
  void a_chord_is_read_in_any_case_and_never_reaches_the_clipboard() {
    assertThat(KeyChord.parse("shift+a")).isEqualTo(new KeyChord("A", "KeyA", 65, "A", 8));
    assertThat(KeyChord.parse("Ctrl++")).isEqualTo(new KeyChord("+", "", 0, "", 2));
    assertThatThrownBy(() -> KeyChord.parse("Meta+Shift+V")).hasMessageContaining("clipboard");
    assertThatThrownBy(() -> KeyChord.parse("Hyper+a")).hasMessageContaining("is not a key");
  }
}
