package dev.fleetbridge.cli.browser;

import static dev.fleetbridge.cli.browser.PairedBrowser.ada;
import static dev.fleetbridge.cli.browser.PairedBrowser.assistant;
import static dev.fleetbridge.cli.browser.PairedBrowser.configure;
import static dev.fleetbridge.cli.browser.PairedBrowser.fleet;
import static dev.fleetbridge.cli.browser.PairedBrowser.folder;
import static dev.fleetbridge.cli.browser.PairedBrowser.images;
import static dev.fleetbridge.cli.browser.PairedBrowser.laptop;
import static dev.fleetbridge.cli.browser.PairedBrowser.marked;
import static dev.fleetbridge.cli.browser.PairedBrowser.partner;
import static dev.fleetbridge.cli.browser.PairedBrowser.person;
import static dev.fleetbridge.cli.browser.PairedBrowser.site;
import static dev.fleetbridge.cli.browser.PairedBrowser.stranger;
import static dev.fleetbridge.cli.fixtures.Machine.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.OAuthApp;
import dev.fleetbridge.cli.fixtures.RawMcp;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Which sites and files the policy lets an assistant reach. */
interface SitePromises {
  @Test
  default void uploads_pass_the_path_policy_and_the_limits_of_size_and_kind() throws IOException {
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
  default void the_first_action_on_an_unlisted_origin_needs_approval_for_each_caller() {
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
  default void the_allowlist_holds_for_reading_in_frames_and_after_redirects() throws IOException {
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
  default void only_web_pages_load_and_the_browsers_own_name_the_fallback() throws IOException {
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
  default void the_owners_pages_can_be_neither_read_nor_driven() {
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
  default void either_mark_keeps_a_frame_from_being_read_or_reached() {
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
}
