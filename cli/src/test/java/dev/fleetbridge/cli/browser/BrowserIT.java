package dev.fleetbridge.cli.browser;

import static dev.fleetbridge.cli.browser.Assistant.idIn;
import static dev.fleetbridge.cli.fixtures.Machine.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** All promises are checked on one browser, since it is slow to start. */
@Tag("heavy")
class BrowserIT extends PairedBrowser
    implements AddressPromises, PagePromises, SecretPromises, SitePromises, PersonPromises {
  @Test
  void after_a_person_signs_in_the_assistant_reads_fills_uploads_and_downloads()
      throws IOException {
    site.redirect("/session", "/account", "Set-Cookie", "session=cookie-secret; HttpOnly");
    site.forSignedIn(
        "/report.csv",
        "month,total\nmay,42\n",
        "Content-Disposition",
        "attachment",
        "Content-Type",
        "text/csv");
    site.forSignedIn("/claim", "<h1>Claim received</h1><a href=/report.csv>Report</a>");
    String account =
        site.forSignedIn(
            "/account",
            """
        <title>Account</title><h1>Hello, Grace</h1>
        <form method=post action=/claim enctype=multipart/form-data>
        <label>Reason <input name=reason value=old></label>
        <label>Day <input name=day type=date></label>
        <label>Team <select name=team><option>Red<option value=b>Blue</select></label>
        <label><input type=checkbox name=urgent> Urgent</label>
        <label>Receipt <input type=file name=receipt></label><button>Send</button></form>""");
    assertThat(ada.visit(account)).contains("Please sign in");
    Chromium.Tab own =
        person.open(
            site.page(
                "/login", "<form method=post action=/session><input type=password name=p></form>"));
    own.evaluate("document.forms[0].p.value = 'hunter2'; document.forms[0].submit()");
    own.awaitTrue("document.title == 'Account'");
    String inFront = ada.does("get_active_tab");

    String page = ada.does("open_tab", "url", account);
    assertThat(page).contains("heading \"Hello, Grace\"");
    assertThat(ada.does("type", "element_id", idIn(page, "Reason"), "text", "Zugfahrt 🚆"))
        .contains("~ [", "value=\"Zugfahrt 🚆\"")
        .doesNotContain("Grace");
    ada.does("type", "element_id", idIn(page, "Reason"), "text", "!", "append", true);
    assertThat(ada.isRefused("type", "element_id", idIn(page, "Day"), "text", "31/01/2027"))
        .contains("2027-01-31");
    ada.does("type", "element_id", idIn(page, "Day"), "text", "2027-01-31");
    assertThat(
            ada.isRefused(
                "select_option", "element_id", idIn(page, "Team"), "values", List.of("Green")))
        .contains("\"Red\",\"Blue\"");
    ada.does("select_option", "element_id", idIn(page, "Team"), "values", List.of("Blue"));
    assertThat(ada.does("click", "element_id", idIn(page, "Urgent"))).contains("checked");
    ada.does("upload_file", "element_id", idIn(page, "Receipt"), "paths", List.of("notes.txt"));
    String sent =
        ada.does(
            "click", "element_id", idIn(page, "Send"), "expect", Map.of("text", "Claim received"));

    assertThat(sent)
        .contains("transport_success=true effect_verified=true")
        .doesNotContain("cookie-secret");
    assertThat(site.received("/claim").orElseThrow())
        .contains(
            "\r\n\r\nZugfahrt 🚆!\r\n",
            "2027-01-31",
            "\r\n\r\nb\r\n",
            "name=\"urgent\"",
            "filename=\"notes.txt\"",
            "notes of laptop");
    for (String reply :
        List.of(
            ada.does("download", "element_id", idIn(sent, "Report")),
            ada.does("download", "url", site.url("/report.csv")))) {
      assertThat(reply).startsWith("complete");
      assertThat(Path.of(reply.substring(reply.indexOf(person.downloads().toString()))))
          .hasContent("month,total\nmay,42\n");
    }
    assertThat(ada.does("list_downloads")).contains("report.csv");
    assertThat(ada.does("get_active_tab")).isEqualTo(inFront).contains("human");
  }

  @Test
  void each_caller_has_its_own_tab_and_a_reader_cannot_act() {
    ada.visit(site.page("/page-a", "Alpha"));
    bob.visit(site.page("/page-b", "Beta"));
    Assistant reader = assistant("reader", "browser:read");

    assertThat(ada.snapshot()).contains("Alpha").doesNotContain("Beta");
    assertThat(bob.snapshot()).contains("Beta");
    assertThat(bob.isRefused("get_page_text", "tab_id", ada.tab("working")))
        .startsWith("FORBIDDEN")
        .contains("another caller");
    assertThat(bob.does("list_tabs")).doesNotContain("/page-a");
    assertThat(reader.client().toolNames())
        .contains("browser_find")
        .doesNotContain("browser_click");
    assertThat(bob.does("activate_tab")).contains("active");
    assertThat(bob.does("close_tab")).startsWith("Closed");
    assertThat(bob.isRefused("get_page_text")).contains("no working tab");
  }

  @Test
  void when_the_device_is_killed_the_extension_lets_go_and_later_reconnects_unaided() {
    ada.visit(site.page("/survivor", "Still here"));
    String tab = ada.tab("/survivor");
    Chromium.Tab page = person.showing("/survivor");
    page.awaitTrue("!!document.querySelector('fleetbridge-overlay')");

    device.kill();

    page.awaitTrue("!document.querySelector('fleetbridge-overlay')");
    device = laptop.start("device", "run").awaitLog("Connected to");
    eventually()
        .untilAsserted(
            () -> assertThat(ada.does("select_ai_tab", "tab_id", tab)).contains("working"));
    assertThat(ada.does("reload")).contains("Still here");
  }
}
