package dev.fleetbridge.cli.browser;

import static dev.fleetbridge.cli.browser.PairedBrowser.PANEL;
import static dev.fleetbridge.cli.browser.PairedBrowser.ada;
import static dev.fleetbridge.cli.browser.PairedBrowser.person;
import static dev.fleetbridge.cli.browser.PairedBrowser.site;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.device.browser.link.Pairing;
import dev.fleetbridge.protocol.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Passwords and the pairing code, which no reply may hold. */
interface SecretPromises {
  @Test
  default void a_password_is_in_no_reply_even_after_it_is_revealed() throws IOException {
    String form =
        """
        <input id=p type=password value=%s style='width:300px'><input type=hidden value=csrf-secret><input value=plain>
        <button onclick='p.type="text"'>Show</button>""";
    ada.visit(site.page("/other-password", form.formatted("WWWWWWW")));
    ada.click("button");
    JsonNode other = ada.call("screenshot", "format", "png").result().at("/content/1/data");
    String replies = ada.visit(site.page("/password", form.formatted("hunter2")));
    replies +=
        ada.click("button")
            + ada.snapshot()
            + ada.does("get_dom")
            + ada.does("get_page_text")
            + ada.does("find", "selector", "input");

    assertThat(replies).contains("plain").doesNotContain("hunter2", "csrf-secret");
    assertThat(ada.call("screenshot", "format", "png").result().at("/content/1/data"))
        .isEqualTo(other)
        .isNotEqualTo(Json.object().path("none"));
    assertThat(ada.does("type", "element_id", ada.id("input:last-of-type"), "text", "hunter2"))
        .as("a right guess looks like a wrong one")
        .contains("value=\"hunter2\"");
    assertThat(ada.does("find", "text", "hunter")).startsWith("0 found");
    assertThat(ada.isRefused("find", "selector", "[value^=h]")).startsWith("POLICY_DENIED");
    assertThat(ada.isRefused("press_key", "key", "Control+c")).contains("clipboard");
  }

  @Test
  default void a_password_that_the_person_revealed_before_any_look_is_in_no_reply() {
    Chromium.Tab own =
        person.open(
            site.page(
                "/revealed",
                """
        <input id=a type=password value=switched-secret>
        <input value=twin-secret><input type=password value=twin-secret hidden>
        <input id=c type=password value=replaced-secret>
        <button id=show onclick='c.outerHTML = `<input value=${c.value}>`'>Show</button>
        <div id=host><template shadowrootmode=open><input type=password value=shadow-secret>
        <b onclick='this.parentNode.firstElementChild.type = "text"'>Show</b></template></div>
        <input value=plain>"""));
    own.evaluate("a.type = 'text'");
    own.evaluate("show.click(); host.shadowRoot.querySelector('b').click()");
    own.awaitTrue("document.querySelectorAll('[type=password]').length == 1");
    String tab = ada.tab("/revealed");

    assertThat(ada.does("get_accessibility_tree", "tab_id", tab))
        .contains("plain")
        .doesNotContain("-secret");
    assertThat(ada.does("find", "tab_id", tab, "selector", "input"))
        .contains("plain")
        .doesNotContain("-secret");
  }

  @Test
  default void a_selector_cannot_spell_out_a_password_that_the_page_copies_to_an_attribute() {
    ada.visit(
        site.page(
            "/mirrored",
            "<input type=password value=hunter2 data-initial-value=hunter2><p data-row=first>Row"));

    for (String guess : List.of("[data-initial-value^=h]", "body:has([DATA-initial-value^=x])")) {
      assertThat(ada.isRefused("find", "selector", guess)).contains("holds a password");
      assertThat(ada.isRefused("wait_for", "condition", Map.of("selector", guess)))
          .contains("holds a password");
      assertThat(ada.isRefused("press_key", "key", "Tab", "expect", Map.of("selector", guess)))
          .contains("holds a password");
    }
    assertThat(ada.does("find", "selector", "[data-row^=f], [type=password]"))
        .startsWith("2 found");
  }

  @Test
  default void neither_a_page_nor_a_tool_can_fetch_the_pairing_code() {
    String code = Pairing.ORIGIN + "/pairing.txt";
    String fetch = "fetch('%s').then(file => file.text(), () => 'refused')".formatted(code);

    assertThat(person.open(PANEL).evaluate(fetch).asText()).matches("\\d+-\\w+");
    assertThat(person.open(site.page("/curious", "Curious")).evaluate(fetch).asText())
        .isEqualTo("refused");
    ada.visit(site.url("/ready"));
    for (String tool : List.of("navigate", "download")) {
      assertThat(ada.isRefused(tool, "url", code)).startsWith("UNSUPPORTED_SURFACE");
    }
  }
}
