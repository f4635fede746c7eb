package dev.fleetbridge.cli.browser;

import static dev.fleetbridge.cli.browser.PairedBrowser.ada;
import static dev.fleetbridge.cli.browser.PairedBrowser.configure;
import static dev.fleetbridge.cli.browser.PairedBrowser.partner;
import static dev.fleetbridge.cli.browser.PairedBrowser.person;
import static dev.fleetbridge.cli.browser.PairedBrowser.site;
import static dev.fleetbridge.cli.browser.PairedBrowser.stranger;
import static dev.fleetbridge.cli.fixtures.Machine.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The addresses that a page makes up itself: of its new tabs, and with a password in them. */
interface AddressPromises {
  @Test
  default void a_new_tab_sends_no_request_to_a_site_that_is_not_allowed() throws IOException {
    withAllowed(
        List.of(site.authority()),
        () -> {
          Stream.of(
                  "<button onclick='window.open(`%s`)'>Go</button>",
                  "<button onclick='window.open(`%s`, `_blank`, `noreferrer`)'>Go</button>",
                  "<button onclick='window.open().location = `%s`'>Go</button>",
                  "<form target=_blank method=post action='%s'><button>Go</button></form>")
              .forEach(AddressPromises::assertOpensOnlyAllowedSites);

          // The person's own tab, once the call is over.
          person
              .open(site.page("/own", ""))
              .evaluate("location = '" + partner.page("/elsewhere", "Theirs") + "'");
          eventually().until(() -> partner.received("/elsewhere").isPresent());
        });
  }

  @Test
  default void each_form_of_an_allowed_domain_lets_a_new_tab_through() throws IOException {
    withAllowed(
        List.of("127.0.0.1", "*." + partner.authority(), "[::1]:80"),
        () -> {
          for (Site target : List.of(site, partner, stranger)) {
            String address = target.page("/forms/target", "Target");
            ada.visit(
                site.page(
                    "/forms/" + target.authority(),
                    "<button onclick='window.open(`%s`)'>Go</button>".formatted(address)));
            ada.click("button");
          }
        });

    assertThat(
            Stream.of(site, partner, stranger)
                .map(target -> target.received("/forms/target").isPresent()))
        .containsExactly(true, true, false);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "document.forms[0].submit()",
        "history.replaceState(null, '', '/%s/next?page=2#key=' + document.forms[0].p.value)",
        "location = '/%s/next?back=' + encodeURIComponent('/login?x=' + document.forms[0].p.value)"
      })
  default void a_password_that_a_page_puts_in_its_address_is_in_no_reply(String leak) {
    String name = "login" + leak.hashCode();
    String links =
        "<a href=''>Here</a><script>onclick = () => document.links[0].href = location</script>";
    site.page("/" + name + "/next", links);
    Chromium.Tab own =
        person.open(
            site.page(
                "/" + name,
                "<form action=/%s/next><input type=password name=p></form>".formatted(name)
                    + links));
    own.evaluate("document.forms[0].p.value = 'hunter2'; " + leak.formatted(name));
    own.awaitTrue("location.href.includes('hunter2') && document.readyState == 'complete'");
    own.evaluate("onclick()");
    String tab = ada.tab(name);

    assertThat(
            Stream.of("get_page_state", "get_accessibility_tree", "get_page_text", "get_dom")
                .map(tool -> ada.does(tool, "tab_id", tab)))
        .allSatisfy(reply -> assertThat(reply).contains(name + "/next?").doesNotContain("hunter"));
    assertThat(ada.does("find", "tab_id", tab, "selector", "a") + ada.does("list_tabs"))
        .contains("Here")
        .doesNotContain("hunter");
    assertThat(ada.isRefused("find", "tab_id", tab, "selector", "a[href*=hunt]"))
        .contains("holds a password");
    assertThat(
            ada.isRefused(
                "wait_for",
                "tab_id",
                tab,
                "condition",
                Map.of("url_contains", "hunt", "timeout_ms", 100)))
        .startsWith("TIMED_OUT")
        .doesNotContain("hunter");
  }

  @Test
  default void other_parts_of_an_address_are_shown() {
    String plain = site.page("/plain", "<a href='?q=shoes&new_password=hunter2'>More</a>");

    assertThat(ada.visit(plain + "?q=boots#/tab"))
        .contains("?q=boots#/tab", "?q=shoes&new_password=…");
    assertThat(ada.visit(plain.replace("//", "//ada:hunter2@")) + ada.does("get_page_state"))
        .contains("/plain")
        .doesNotContain("hunter");
  }

  private static void assertOpensOnlyAllowedSites(String opener) {
    String path = "/" + opener.hashCode();
    String banned = partner.page(path, "Banned");
    for (String address : List.of(banned, site.redirect(path + "/leave", banned))) {
      ada.visit(site.page(path + "/opener" + address.length(), opener.formatted(address)));
      assertThat(ada.click("button")).contains("DOMAIN_BLOCKED").doesNotContain("opened the tab");
    }
    assertThat(partner.received(path)).as(opener).isEmpty();

    ada.visit(site.page(path + "/twin", opener.formatted(site.page(path + "/allowed", "Fine"))));
    assertThat(ada.click("button")).contains("opened the tab");
    assertThat(site.received(path + "/allowed")).isPresent();
  }

  private static void withAllowed(List<String> domains, Runnable steps) throws IOException {
    String probe = stranger.url("/probe");
    configure("allowed_domains", domains);
    try {
      eventually()
          .until(() -> ada.call("navigate", "url", probe).anyText().startsWith("DOMAIN_BLOCKED"));
      steps.run();
    } finally {
      configure("allowed_domains", List.of());
      eventually()
          .until(() -> !ada.call("navigate", "url", probe).anyText().startsWith("DOMAIN_BLOCKED"));
    }
  }
}
