package dev.fleetbridge.cli.browser;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.cli.fixtures.RawMcp;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A client of the browser tools, named without their prefix. */
record Assistant(RawMcp client) {
  RawMcp.Answer call(String tool, Object... arguments) {
    return client.call("browser_" + tool, arguments);
  }

  String does(String tool, Object... arguments) {
    return call(tool, arguments).text();
  }

  String isRefused(String tool, Object... arguments) {
    return call(tool, arguments).refusal();
  }

  String visit(String url) {
    return does("navigate", "url", url);
  }

  String snapshot() {
    return does("get_accessibility_tree");
  }

  /** The id of the first element that a selector matches. */
  String id(String selector) {
    return idIn(does("find", "selector", selector), "");
  }

  String click(String selector) {
    return does("click", "element_id", id(selector));
  }

  /** The id of the listed tab whose line holds the text. */
  String tab(String text) {
    String tabs = does("list_tabs");
    return tabs.lines()
        .filter(line -> line.contains(text))
        .findFirst()
        .orElseThrow(() -> new AssertionError(tabs))
        .split(" ", 2)[0];
  }

  static String idIn(String reply, String lineText) {
    Matcher id = Pattern.compile("\\[([a-z]+\\d+)] .*" + Pattern.quote(lineText)).matcher(reply);
    assertThat(id.find()).as("%s in %s", lineText, reply).isTrue();
    return id.group(1);
  }
}
