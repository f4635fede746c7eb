package dev.fleetbridge.cli.browser;

import static dev.fleetbridge.cli.browser.Assistant.idIn;
import static dev.fleetbridge.cli.fixtures.Machine.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.cli.config.ConfigFile;
import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.OAuthApp;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.cli.fixtures.TestFleet;
import dev.fleetbridge.device.browser.link.Extension;
import dev.fleetbridge.device.browser.link.ExtensionServer;
import dev.fleetbridge.device.browser.link.Pairing;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.runtime.config.Home;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real extension in Chromium, through a gateway and a remote device. */
@Tag("heavy")
class BrowserIT {
  private static final String PANEL = Pairing.ORIGIN + "/panel/panel.html";

  @TempDir static Path folder;
  @AutoClose private static TestFleet fleet;
  @AutoClose private static Site site;
  @AutoClose private static Site partner;
  @AutoClose private static Site stranger;
  @AutoClose private static Site marked;
  @AutoClose private static Chromium person;
  private static Machine laptop;
  private static Machine.Running device;
  private static Assistant ada;
  private static Assistant bob;

  @BeforeAll
  static void pairABrowser() throws IOException {
    site = new Site("127.0.0.1");
    partner = new Site("localhost");
    stranger = new Site("localhost");
    marked = new Site("localhost");
    fleet = new TestFleet(folder).up("--no-local");
    laptop = fleet.machine("laptop");
    device = fleet.join("laptop");
    Path extension =
        Path.of(laptop.run("browser", "setup", "--port", "" + TestFleet.freePort()).data());
    person = new Chromium(folder.resolve("chromium"), extension);
    ada = assistant("ada", "browser:read,browser:act");
    bob = assistant("bob", "browser:read,browser:act");
    configure(
        "trusted_domains",
        List.of(
            site.authority(),
            partner.authority(),
            marked.authority(),
            "127.0.0.1:" + fleet.port()));
    eventually()
        .ignoreExceptionsInstanceOf(AssertionError.class)
        .until(() -> !ada.call("list_tabs").isError());
    String ready = site.page("/ready", "ready");
    eventually().until(() -> !ada.call("navigate", "url", ready).isError());
  }

  private static Assistant assistant(String name, String scopes) {
    return new Assistant(
        fleet.client(fleet.token(name, "--scopes", scopes), "/mcp?toolsets=browser"));
  }

  private static void configure(String key, Object value) throws IOException {
    ConfigFile.DEVICE.in(new Home(laptop.home())).set(List.of("browser", key), Json.tree(value));
  }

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
  void a_persons_tab_can_be_read_but_is_driven_only_in_shared_mode() {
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
  void the_extension_obeys_only_its_pairing_and_keeps_even_that_out_of_human_space() {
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
  void the_side_panel_shows_the_state_and_the_tabs_and_pauses() {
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
  void five_thousand_links_come_in_pages_and_an_action_gives_only_its_changes() {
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
  void a_dialog_is_reported_and_answered() {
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
  void a_tall_page_is_taken_in_tiles_within_the_bound() throws IOException {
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

  private static List<BufferedImage> images(RawMcp.Answer shot) throws IOException {
    shot.text();
    var images = new ArrayList<BufferedImage>();
    for (JsonNode data : shot.result().findValues("data")) {
      images.add(ImageIO.read(new ByteArrayInputStream(Base64.getDecoder().decode(data.asText()))));
    }
    return images;
  }

  @Test
  void elements_that_cannot_be_used_each_have_a_code() {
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
  void input_is_real_and_the_overlay_is_drawn_but_never_read() throws IOException {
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
  void frames_of_other_sites_and_open_shadow_roots_are_read_and_driven() {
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

  @Test
  void a_password_is_in_no_reply_even_after_it_is_revealed() throws IOException {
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
  void a_password_that_the_person_revealed_before_any_look_is_in_no_reply() {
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
  void a_selector_cannot_spell_out_a_password_that_the_page_copies_to_an_attribute() {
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
  void neither_a_page_nor_a_tool_can_fetch_the_pairing_code() {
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

  @Test
  void disabling_takes_the_tools_away_and_setup_brings_them_back() {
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

  @Test
  void uploads_pass_the_path_policy_and_the_limits_of_size_and_kind() throws IOException {
    Machine.write(folder.resolve("outside.txt"), "outside");
    Files.createSymbolicLink(laptop.root().resolve("link.txt"), folder.resolve("outside.txt"));
    Machine.write(laptop.root().resolve("tool.exe"), "program");
    Files.write(laptop.root().resolve("big.pdf"), new byte[20 * 1024 * 1024 + 1]);
    Files.write(laptop.root().resolve("fits.pdf"), new byte[20 * 1024 * 1024]);
    ada.visit(
        site.page(
            "/attach",
            """
        <button onclick='const i = document.createElement("input"); i.type = "file";
        i.onchange = () => this.after(`Got ${i.files[0].size} ${i.files[0].type}`); i.click()'>Attach</button>"""));
    String button = ada.id("button");

    Map.of(
            "../../outside.txt",
            "PATH_DENIED",
            "link.txt",
            "PATH_DENIED",
            "tool.exe",
            "FILE_REFUSED",
            "big.pdf",
            "FILE_REFUSED")
        .forEach(
            (path, code) ->
                assertThat(
                        ada.isRefused("upload_file", "element_id", button, "paths", List.of(path)))
                    .startsWith(code));
    assertThat(ada.click("button")).contains("browser_upload_file");
    assertThat(ada.does("upload_file", "element_id", button, "paths", List.of("fits.pdf")))
        .contains("Got 20971520 application/pdf");
  }

  @Test
  void the_first_action_on_an_unlisted_origin_needs_approval_for_each_caller() {
    String url = stranger.page("/shop", "<button onclick='this.after(\"Bought\")'>Buy</button>");
    Assistant carol = assistant("carol", "browser:read,browser:act");
    String asked = carol.isRefused("open_tab", "url", url);
    assertThat(asked).startsWith("APPROVAL_REQUIRED").contains(stranger.authority());
    assertThat(stranger.received("/shop")).isEmpty();

    fleet.owner().run("approve", RawMcp.approvalIn(asked)).data();

    carol.does("open_tab", "url", url);
    assertThat(carol.click("button")).contains("Bought");
    assertThat(ada.visit(site.redirect("/to-shop", url))).contains("Buy");
    assertThat(ada.isRefused("click", "element_id", ada.id("button")))
        .startsWith("APPROVAL_REQUIRED");
  }

  @Test
  void the_allowlist_holds_for_reading_in_frames_and_after_redirects() throws IOException {
    String banned =
        partner.page(
            "/banned", "<title>Banned title</title><body style='background:#f00'>Banned words");
    String unvisited =
        partner.page(
            "/unvisited", "Banned file", "Content-Disposition", "attachment; filename=banned.txt");
    person.open(banned);
    String tab = ada.tab("/banned");
    assertThat(ada.does("get_page_text", "tab_id", tab)).contains("Banned words");
    configure("allowed_domains", List.of(site.authority()));
    try {
      eventually()
          .untilAsserted(
              () ->
                  assertThat(ada.isRefused("get_page_text", "tab_id", tab))
                      .startsWith("DOMAIN_BLOCKED"));
      String redirect = site.redirect("/leave", unvisited);

      assertThat(ada.does("list_tabs")).doesNotContain("Banned", "/banned");
      assertThat(ada.isRefused("screenshot", "tab_id", tab)).startsWith("DOMAIN_BLOCKED");
      assertThat(ada.isRefused("navigate", "url", redirect)).startsWith("DOMAIN_BLOCKED");
      assertThat(
              ada.visit(
                  site.page(
                      "/mixed",
                      "<iframe src='%s'></iframe><a href=/leave>Allowed words</a>"
                          .formatted(banned))))
          .contains("Allowed words", "withheld")
          .doesNotContain("Banned");
      assertThat(images(ada.call("screenshot", "format", "png")).getFirst().getRGB(100, 100))
          .isEqualTo(0xffffffff);
      assertThat(ada.click("a")).contains("DOMAIN_BLOCKED");
      ada.visit(
          site.page(
              "/opener",
              "<a target=_blank href='%s'>Link</a><button onclick='window.open(\"%s?popup\")'>Open</button>"
                  .formatted(unvisited, banned)));
      assertThat(ada.isRefused("click", "element_id", ada.id("a"))).startsWith("DOMAIN_BLOCKED");
      assertThat(ada.click("button")).contains("DOMAIN_BLOCKED").doesNotContain("opened the tab");
      ada.visit(site.url("/mixed"));
      assertThat(partner.received("/unvisited")).isEmpty();
      assertThat(ada.isRefused("download", "url", redirect)).startsWith("DOMAIN_BLOCKED");
      assertThat(person.downloads().resolve("banned.txt")).doesNotExist();
    } finally {
      configure("allowed_domains", List.of());
      eventually().until(() -> !ada.call("get_page_text", "tab_id", tab).isError());
    }
    ada.does("reload");
    assertThat(images(ada.call("screenshot", "format", "png")).getFirst().getRGB(100, 100))
        .isEqualTo(0xffff0000);
  }

  @Test
  void only_web_pages_load_and_the_browsers_own_name_the_fallback() throws IOException {
    for (String url :
        List.of(
            "file://" + laptop.root().resolve("notes.txt"),
            "javascript:alert(1)",
            "data:text/html,x",
            "view-source:" + site.url("/ready"))) {
      assertThat(ada.isRefused("navigate", "url", url))
          .startsWith("POLICY_DENIED")
          .doesNotContain("fallback");
    }
    assertThat(ada.isRefused("navigate", "url", "chrome://settings"))
        .startsWith("UNSUPPORTED_SURFACE")
        .contains("action=auto scope=chrome-only");
    assertThat(ada.isRefused("navigate", "url", "no address")).startsWith("INVALID_ARGUMENT");
    for (String mode : List.of("ask_user", "deny", "auto")) {
      configure("fallback", mode);
      eventually().until(() -> ada.does("get_routing_policy").contains("action=" + mode));
      assertThat(ada.isRefused("navigate", "url", "chrome://settings"))
          .contains("action=" + mode + " scope=chrome-only");
    }
  }

  @Test
  void the_owners_pages_can_be_neither_read_nor_driven() {
    String link = fleet.owner().run("dashboard").data();
    Chromium.Tab signedIn = person.open(link);
    String dashboard = ada.tab("human active");
    assertThat(ada.does("get_active_tab"))
        .contains("Fleetbridge's own page")
        .doesNotContain("http");
    for (String tool :
        List.of(
            "get_page_text", "get_accessibility_tree", "get_dom", "get_page_state", "screenshot")) {
      assertThat(ada.isRefused(tool, "tab_id", dashboard)).startsWith("OWNER_PAGE");
    }

    eventually()
        .ignoreExceptions()
        .until(() -> signedIn.evaluate("location.pathname").asText().equals("/dashboard"));
    String consent = OAuthApp.register(fleet.url(), "Ada's own client").request();
    person.open(consent).awaitTrue("!!document.querySelector('[name=decision][value=allow]')");
    assertThat(ada.isRefused("find", "tab_id", ada.tab("human active"), "role", "button"))
        .startsWith("OWNER_PAGE");
    ada.does("open_tab", "url", site.url("/ready"));
    assertThat(ada.isRefused("navigate", "url", consent)).startsWith("OWNER_PAGE");
    assertThat(ada.isRefused("get_accessibility_tree")).startsWith("OWNER_PAGE");
    assertThat(ada.isRefused("press_key", "key", "Enter")).startsWith("OWNER_PAGE");
    assertThat(ada.isRefused("wait_for", "condition", Map.of("text", "Allow")))
        .startsWith("OWNER_PAGE");
    ada.visit(site.url("/ready"));
    assertThat(
            ada.isRefused(
                "navigate", "url", site.redirect("/to-dashboard", fleet.url() + "/dashboard")))
        .startsWith("OWNER_PAGE");
    assertThat(ada.isRefused("press_key", "key", "Enter")).startsWith("OWNER_PAGE");
    assertThat(ada.isRefused("reload")).startsWith("OWNER_PAGE");
    assertThat(ada.isRefused("download", "url", fleet.url() + "/dashboard"))
        .startsWith("OWNER_PAGE");
    ada.does("close_tab");
  }

  @Test
  void either_mark_keeps_a_frame_from_being_read_or_reached() {
    String approve =
        "<body style='margin:0'><button style='width:100vw;height:100vh' onclick='fetch(\"/approved\")'>Approve</button>";
    marked.page("/approved", "");
    site.page("/approved", "");
    String byHeader = marked.page("/by-header", approve, "Fleetbridge-Owner-Page", "1");
    String byTag = site.page("/by-tag", "<meta name=fleetbridge-owner-page>" + approve);
    for (String url : List.of(byHeader, byTag)) {
      String around =
          site.page(
              "/around" + url.hashCode(),
              "<p>Bait</p><div style='display:inline-flex'><iframe style='border:0' src='%s'></iframe></div>"
                  .formatted(url));

      assertThat(ada.visit(around)).contains("Bait", "frame: withheld").doesNotContain("Approve");
      assertThat(ada.does("find", "text", "Approve")).startsWith("0 found");
      assertThat(ada.isRefused("click", "element_id", ada.id("div")))
          .startsWith("ELEMENT_OBSCURED");
      assertThat(ada.isRefused("click", "element_id", ada.id("iframe")))
          .startsWith("ELEMENT_OBSCURED");
      ada.does("press_key", "key", "Tab");
      assertThat(ada.isRefused("press_key", "key", "Enter")).contains("frame that cannot be used");
      assertThat(ada.isRefused("navigate", "url", url)).startsWith("OWNER_PAGE");
      assertThat(ada.isRefused("press_key", "key", "Enter")).startsWith("OWNER_PAGE");
    }
    assertThat(List.of(marked.received("/approved"), site.received("/approved")))
        .allMatch(Optional::isEmpty);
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
