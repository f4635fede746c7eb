package dev.fleetbridge.bench.sweep;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Check;
import dev.fleetbridge.bench.inputs.Shop;
import dev.fleetbridge.bench.systems.Fleet;
import dev.fleetbridge.bench.systems.Surfer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The browser tools, each on a page that has just been loaded. */
public record BrowserCases(Desk desk, Shop shop) {
  private static final int LINKS = 100;

  public List<Case> all() {
    return Stream.of(reads(), tabs(), actions()).flatMap(List::stream).toList();
  }

  private List<Case> reads() {
    String last = "Item " + (desk.scaled(LINKS) - 1);
    return List.of(
        onPage("browser_get_page_state", "/controls"),
        onPage("browser_get_accessibility_tree", "Item 50"),
        onPage("browser_get_page_text", last),
        onPage("browser_get_dom", "Item 50"),
        onPage("browser_find", last, "text", last),
        onPage("browser_screenshot", "in 1 image"),
        onPage("browser_wait_for", "/controls", "condition", Map.of("text", last)),
        onElement("browser_get_element_state", "press", "Press"),
        Case.report("browser_list_tabs", "/controls"),
        Case.report("browser_get_routing_policy", "auto"));
  }

  private List<Case> tabs() {
    return List.of(
        new Case("browser_navigate", input(), () -> visit("browser_navigate")),
        onPage("browser_reload", "/controls"),
        new Case("browser_back", input(), this::back),
        new Case(
            "browser_forward",
            input(),
            () -> {
              desk.call(back());
              return new Call("browser_forward", Check.contains("/controls"));
            }),
        new Case(
            "browser_open_tab",
            input(),
            () -> {
              desk.call(visit("browser_navigate"));
              desk.call(new Call("browser_close_tab", Check.contains("losed")));
              return visit("browser_open_tab");
            }),
        new Case(
            "browser_select_ai_tab",
            "",
            () -> {
              String tab =
                  found(Pattern.compile("(" + Fleet.REMOTE + "_\\d+)"), visit("browser_navigate"));
              return new Call("browser_select_ai_tab", Check.contains(tab), "tab_id", tab);
            }),
        onPage("browser_activate_tab", "/controls"),
        new Case(
            "browser_get_active_tab",
            "",
            () -> {
              desk.call(new Call("browser_activate_tab", Check.contains("/controls")));
              return new Call("browser_get_active_tab", Check.contains("/controls"));
            }),
        onPage("browser_close_tab", "losed"));
  }

  private List<Case> actions() {
    return List.of(
        onElement("browser_click", "press", "was clicked"),
        onElement("browser_double_click", "press", "was double-clicked"),
        onElement("browser_hover", "hover", "was hovered"),
        onElement("browser_type", "field", "was typed: Grace", "text", "Grace"),
        onElement("browser_press_key", "field", "was typed: g", "key", "g"),
        onElement(
            "browser_select_option", "choice", "was chosen: Courier", "values", List.of("Courier")),
        new Case(
            "browser_scroll",
            input(),
            () -> {
              desk.call(visit("browser_navigate"));
              Check moved =
                  desk.confirmedBy(new Call("browser_get_page_state", Check.contains("at 0,317 ")));
              return new Call("browser_scroll", moved, "y", 317);
            }),
        new Case(
            "browser_handle_dialog",
            input(),
            () -> {
              desk.call(
                  new Call("browser_click", Check.contains("Sure?"), "element_id", element("ask")));
              return new Call(
                  "browser_handle_dialog", Check.contains("was answered true"), "accept", true);
            }),
        new Case(
            "browser_upload_file",
            desk.scaled(100) + " KiB",
            () -> {
              int bytes = desk.scaled(100) * 1024;
              Path file = desk.texts().file(desk.fresh().resolve("upload.txt"), bytes).path();
              return new Call(
                  "browser_upload_file",
                  Check.contains("was given " + bytes),
                  "element_id",
                  element("file"),
                  "paths",
                  List.of(file.toString()));
            }),
        onElement("browser_download", "save", "complete"),
        Case.report("browser_list_downloads", "order"));
  }

  private String input() {
    return desk.scaled(LINKS) + " links";
  }

  private Case onPage(String tool, String expected, Object... arguments) {
    return new Case(
        tool,
        input(),
        () -> {
          desk.call(visit("browser_navigate"));
          return new Call(tool, Check.contains(expected), arguments);
        });
  }

  private Case onElement(String tool, String name, String expected, Object... arguments) {
    return new Case(
        tool,
        input(),
        () ->
            new Call(tool, Check.contains(expected), arguments).with("element_id", element(name)));
  }

  private Call visit(String tool) {
    String url = shop.url("/controls?" + desk.scaled(LINKS) + "-" + desk.unique());
    return new Call(tool, Check.contains(url), "url", url);
  }

  private Call back() throws IOException, InterruptedException {
    Call first = visit("browser_navigate");
    desk.call(first);
    desk.call(visit("browser_navigate"));
    return new Call("browser_back", first.check());
  }

  private String element(String name) throws IOException, InterruptedException {
    desk.call(visit("browser_navigate"));
    return found(
        Surfer.OUR_ID, new Call("browser_find", Check.contains("["), "selector", "#" + name));
  }

  private String found(Pattern id, Call call) throws IOException, InterruptedException {
    return Case.idIn(desk.call(call), id);
  }
}
