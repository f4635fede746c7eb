package dev.fleetbridge.cli.browser;

import static dev.fleetbridge.cli.browser.Assistant.idIn;
import static dev.fleetbridge.cli.browser.PairedBrowser.PANEL;
import static dev.fleetbridge.cli.browser.PairedBrowser.ada;
import static dev.fleetbridge.cli.browser.PairedBrowser.laptop;
import static dev.fleetbridge.cli.browser.PairedBrowser.person;
import static dev.fleetbridge.cli.browser.PairedBrowser.site;
import static dev.fleetbridge.cli.fixtures.Machine.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.cli.fixtures.TestFleet;
import dev.fleetbridge.device.browser.link.Extension;
import dev.fleetbridge.device.browser.link.ExtensionServer;
import dev.fleetbridge.device.browser.link.Pairing;
import dev.fleetbridge.protocol.Json;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** What stays in the hands of the person at the browser. */
interface PersonPromises {
  @Test
  default void a_persons_tab_can_be_read_but_is_driven_only_in_shared_mode() {
    person.open(
        site.page("/mine", "<button onclick='this.textContent=\"Pressed\"'>Mine</button>")
            + "?key=query-secret");
    String tab = ada.tab("/mine");
    String button = idIn(ada.does("get_accessibility_tree", "tab_id", tab), "Mine");

    assertThat(ada.does("list_tabs")).doesNotContain("query-secret");
    assertThat(ada.call("screenshot", "tab_id", tab).result().at("/content/1/type").asText())
        .isEqualTo("image");
    assertThat(ada.isRefused("click", "tab_id", tab, "element_id", button))
        .startsWith("HUMAN_SPACE");
    for (String tool : List.of("close_tab", "reload", "select_ai_tab", "activate_tab")) {
      assertThat(ada.isRefused(tool, "tab_id", tab)).startsWith("HUMAN_SPACE");
    }
    Chromium.Tab panel = person.open(PANEL);
    panel.evaluate("document.getElementById('shared').click()");
    try {
      eventually()
          .untilAsserted(
              () ->
                  assertThat(ada.does("click", "tab_id", tab, "element_id", button))
                      .contains("Pressed"));
    } finally {
      panel.evaluate("document.getElementById('shared').click()");
    }
    eventually()
        .untilAsserted(
            () -> assertThat(ada.isRefused("reload", "tab_id", tab)).startsWith("HUMAN_SPACE"));
  }

  @Test
  default void the_extension_obeys_only_its_pairing_and_keeps_even_that_out_of_human_space() {
    person.open(site.page("/private", "Private"));
    ObjectNode tab =
        Json.object().put("tab", Integer.parseInt(ada.tab("/private").replace("laptop_", "")));
    Chromium.Tab panel = person.open(PANEL);
    String paste =
        "document.getElementById('code').value = '%s'; document.forms[0].requestSubmit()";
    Pairing pairing = Pairing.create(TestFleet.freePort());
    ExtensionServer lenient = ExtensionServer.listen(pairing);
    try {
      panel.evaluate(paste.formatted(Pairing.create(pairing.port()).code()));
      panel.awaitTrue("document.body.innerText.includes('another pairing code')");
      assertThat(lenient.extension()).isEmpty();
      panel.evaluate(paste.formatted(pairing.code()));
      Extension extension =
          eventually().until(lenient::extension, Optional::isPresent).orElseThrow();

      assertThat(
              extension
                  .request(_ -> {}, "view", tab.put("kind", "text"), _ -> {})
                  .path("text")
                  .asText())
          .contains("Private");
      for (String operation : List.of("point", "travel", "closeTab")) {
        assertThatThrownBy(() -> extension.request(_ -> {}, operation, tab, _ -> {}))
            .hasMessageContaining("HUMAN_SPACE");
      }
    } finally {
      panel.evaluate(paste.formatted(laptop.run("browser", "code").data()));
      lenient.close();
      eventually().until(() -> !ada.call("list_tabs").isError());
    }
  }

  @Test
  default void the_side_panel_shows_the_state_and_the_tabs_and_pauses() {
    ada.visit(site.page("/listed", "<title>Listed page</title>"));
    Chromium.Tab panel = person.open(PANEL);
    panel.awaitTrue(
        "['Connected.', 'Listed page'].every(text => document.body.innerText.includes(text))");

    panel.evaluate("document.getElementById('pause').click()");
    eventually()
        .untilAsserted(() -> assertThat(ada.isRefused("list_tabs")).startsWith("BROWSER_PAUSED"));
    panel.awaitTrue("document.body.innerText.includes('Resume')");
    panel.evaluate("document.getElementById('pause').click()");

    eventually().untilAsserted(() -> assertThat(ada.snapshot()).contains("Listed page"));
  }

  @Test
  default void disabling_takes_the_tools_away_and_setup_brings_them_back() {
    ada.visit(site.page("/kept", "Kept"));
    Chromium.Tab page = person.showing("/kept");
    try {
      assertThat(laptop.run("browser", "disable").data()).isEmpty();

      page.awaitTrue("!document.querySelector('fleetbridge-overlay')");
      eventually().until(() -> !ada.client().toolNames().contains("browser_get_page_text"));
    } finally {
      laptop.run("browser", "setup").data();
      eventually()
          .ignoreExceptionsInstanceOf(AssertionError.class)
          .until(() -> !ada.call("list_tabs").isError());
    }
    assertThat(ada.snapshot()).contains("Kept");
  }
}
