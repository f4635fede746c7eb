package dev.fleetbridge.cli.browser;

import static dev.fleetbridge.cli.browser.Assistant.idIn;
import static dev.fleetbridge.cli.browser.PairedBrowser.ada;
import static dev.fleetbridge.cli.browser.PairedBrowser.images;
import static dev.fleetbridge.cli.browser.PairedBrowser.partner;
import static dev.fleetbridge.cli.browser.PairedBrowser.person;
import static dev.fleetbridge.cli.browser.PairedBrowser.site;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.cli.fixtures.RawMcp;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Reading and driving pages, whatever they hold. */
interface PagePromises {
  @Test
  default void five_thousand_links_come_in_pages_and_an_action_gives_only_its_changes() {
    String links =
        IntStream.range(0, 5000)
            .mapToObj(n -> "<p><a href=/item/%d>Item %d</a>".formatted(n, n))
            .collect(joining());
    ada.visit(site.page("/links", links + "<button onclick='this.after(\"Done\")'>Last</button>"));

    var lines = new ArrayList<String>();
    String page;
    do {
      page = ada.does("get_accessibility_tree", "offset", lines.size());
      assertThat(page).hasSizeLessThan(21_000);
      page.lines().skip(1).forEach(lines::add);
    } while (page.contains("Read on with offset=" + lines.size()));

    assertThat(lines).hasSize(5001).doesNotHaveDuplicates();
    assertThat(ada.does("find", "text", "item 4321")).startsWith("1 found").contains("/item/4321");
    assertThat(ada.click("button").lines().skip(1)).containsExactly("+ \"Done\"");
  }

  @Test
  default void a_clicks_reply_shows_what_a_background_page_does_in_a_timer_or_its_next_frame() {
    person.open(site.page("/front", "Front"));
    ada.visit(
        site.page(
            "/later",
            """
        <p id=n>0</p><button id=timer onclick='setTimeout(() => n.textContent++)'>Timer</button>
        <button id=frame onclick='requestAnimationFrame(() => n.textContent++)'>Frame</button>"""));

    for (int count = 1; count <= 10; count++) {
      assertThat(ada.click(count % 2 == 0 ? "#timer" : "#frame")).contains("+ \"" + count + "\"");
    }
  }

  @Test
  default void a_dialog_is_reported_and_answered() {
    ada.visit(
        site.page(
            "/dialog",
            "<button onclick='this.after(confirm(\"ok?\") ? prompt(\"Name\") : \"Declined\")'>Ask</button>"));

    assertThat(ada.click("button")).contains("A dialog is open: confirm \"ok?\"");
    assertThat(ada.isRefused("get_page_text")).startsWith("DIALOG_OPEN");
    assertThat(ada.does("get_page_state")).contains("ok?");
    assertThat(ada.does("handle_dialog", "accept", true)).contains("prompt \"Name\"");
    assertThat(ada.does("handle_dialog", "accept", true, "text", "Lin")).contains("+ \"Lin\"");
    assertThat(ada.isRefused("handle_dialog", "accept", true)).contains("No dialog");
    assertThat(ada.visit(site.page("/greeting", "<script>alert('Welcome')</script>Inside")))
        .contains("alert \"Welcome\"");
    assertThat(ada.does("handle_dialog", "accept", false)).contains("Inside");
  }

  @Test
  default void a_tall_page_is_taken_in_tiles_within_the_bound() throws IOException {
    ada.visit(
        site.page(
            "/tall",
            "<body style='margin:0'><div style='height:11000px'></div><div style='height:1000px;background:#00f'></div>"));

    RawMcp.Answer shot = ada.call("screenshot", "full_page", true, "format", "png");

    assertThat(shot.text()).contains("y 0 to 12000 of 12000", "8 tiles");
    assertThat(images(shot))
        .hasSize(8)
        .allMatch(tile -> Math.max(tile.getWidth(), tile.getHeight()) <= 1568);
    assertThat(images(shot).getLast().getRGB(50, 500)).isEqualTo(0xff0000ff);
    assertThat(images(ada.call("screenshot", "max_side", 300)).getFirst().getWidth())
        .isBetween(290, 300);
    ada.does("scroll", "y", 500);
    assertThat(ada.does("get_page_state")).contains("at 0,500");
  }

  @Test
  default void elements_that_cannot_be_used_each_have_a_code() {
    String url =
        site.page(
            "/states",
            """
        <button id=gone onclick='this.remove()'>Gone</button><button id=hidden hidden>Hidden</button>
        <a id=empty href=#></a><button id=off disabled>Off</button><button id=idle>Idle</button>
        <p style='position:relative'><button id=under>Under</button><i style='position:absolute;inset:-5px'></i>""");
    ada.visit(url);
    String gone = ada.id("#gone");
    String idle = ada.id("#idle");
    assertThat(ada.does("click", "element_id", gone)).contains("- [" + gone + "]");

    assertThat(ada.isRefused("click", "element_id", gone)).startsWith("ELEMENT_STALE");
    Map.of(
            "#hidden",
            "ELEMENT_HIDDEN",
            "#empty",
            "ELEMENT_BOXLESS",
            "#off",
            "ELEMENT_DISABLED",
            "#under",
            "ELEMENT_OBSCURED")
        .forEach(
            (selector, code) ->
                assertThat(ada.isRefused("click", "element_id", ada.id(selector)))
                    .startsWith(code));
    assertThat(ada.does("get_element_state", "element_id", ada.id("#off")))
        .contains("visible=true enabled=false");
    assertThat(
            ada.does(
                "click", "element_id", idle, "expect", Map.of("text", "Never", "timeout_ms", 0)))
        .contains("transport_success=true effect_verified=false");
    ada.does("reload");
    assertThat(ada.isRefused("click", "element_id", idle)).startsWith("ELEMENT_STALE");
  }

  @Test
  default void input_is_real_and_the_overlay_is_drawn_but_never_read() throws IOException {
    ada.visit(
        site.page(
            "/input",
            """
        <p id=twice ondblclick='this.after("Doubled " + event.isTrusted)'>Twice</p>
        <style>#menu b {display:none} #menu:hover b {display:inline}</style><p id=menu>Menu <b>Unfolded</b></p>
        <input onchange='this.value == "y" && this.after("Entered")' onkeydown='if (event.key == "Escape") setTimeout(() => this.after("Escaped"), 200)' value=abc>
        <div id=editor contenteditable>Draft</div><a id=away href=/ready target=_blank>Away</a><a id=on href=/ready>On</a>"""));
    String inFront = ada.does("get_active_tab").split(" ", 2)[0];

    assertThat(ada.does("double_click", "element_id", ada.id("#twice"))).contains("Doubled true");
    assertThat(ada.does("hover", "element_id", ada.id("#menu"))).contains("Unfolded");
    assertThat(ada.does("type", "element_id", ada.id("#editor"), "text", "Final"))
        .contains("value=\"Final\"");
    assertThat(ada.does("type", "element_id", ada.id("input"), "text", ""))
        .contains("~ [")
        .doesNotContain("abc");
    assertThat(ada.does("press_key", "key", "x")).contains("value=\"x\"");
    assertThat(ada.does("type", "element_id", ada.id("input"), "text", "y", "submit", true))
        .contains("Entered");
    ada.does("press_key", "key", "Escape");
    ada.does("wait_for", "condition", Map.of("text", "Escaped", "timeout_ms", 30_000));
    assertThat(
            ada.isRefused("wait_for", "condition", Map.of("text_gone", "Escaped", "timeout_ms", 0)))
        .startsWith("TIMED_OUT");
    BufferedImage shot = images(ada.call("screenshot", "format", "png")).getFirst();
    assertThat(shot.getRGB(shot.getWidth() - 13, 18)).isEqualTo(0xff6d28d9);
    assertThat(ada.does("get_page_text") + ada.does("get_dom") + ada.does("find", "selector", "*"))
        .contains("p#twice")
        .doesNotContainIgnoringCase("fleetbridge");
    String opened = ada.click("#away").replaceAll("(?s).*opened the tab (\\w+).*", "$1");
    assertThat(ada.does("list_tabs")).contains(opened + " ai ");
    assertThat(ada.does("get_active_tab")).startsWith(inFront);
    assertThat(ada.click("#on")).contains("\"ready\"");
    assertThat(ada.does("back")).contains("Twice");
    assertThat(ada.does("forward")).contains("\"ready\"");
  }

  @Test
  default void frames_of_other_sites_and_open_shadow_roots_are_read_and_driven() {
    String inner =
        partner.page(
            "/inner",
            "<input aria-label=Card><button onclick='this.after(\"Paid \" + this.previousSibling.value)'>Pay</button>");
    String page =
        ada.visit(
            site.page(
                "/framed",
                """
        <div><template shadowrootmode=open><button onclick='this.after("Shadow pressed")'><slot></slot></button></template>Slotted</div>
        <iframe srcdoc='<p>Inline words'></iframe><div style='height:2000px'></div>
        <iframe style='margin-left:200px;border:9px solid' src='%s'></iframe>"""
                    .formatted(inner)));

    assertThat(page).contains("Inline words");
    assertThat(ada.does("click", "element_id", idIn(page, "Slotted"))).contains("Shadow pressed");
    ada.does("type", "element_id", idIn(page, "Card"), "text", "42");
    ada.does("press_key", "key", "7");
    assertThat(
            ada.does(
                "click", "element_id", idIn(page, "Pay"), "expect", Map.of("text", "Paid 427")))
        .contains("effect_verified=true");
  }
}
