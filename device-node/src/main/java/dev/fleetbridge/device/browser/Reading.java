package dev.fleetbridge.device.browser;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.policy.browser.CssSelectors;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.browser.ElementState;
import dev.fleetbridge.protocol.tools.browser.FindElements;
import dev.fleetbridge.protocol.tools.browser.GetElementState;
import dev.fleetbridge.protocol.tools.browser.GetPageState;
import dev.fleetbridge.protocol.tools.browser.PageDialog;
import dev.fleetbridge.protocol.tools.browser.PageLines;
import dev.fleetbridge.protocol.tools.browser.WaitFor;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** The tools that read one page. */
record Reading(Errand errand) {
  PageLines view(@Nullable String tabId, String kind, int offset, int maxChars) {
    int tab = errand.tab(tabId);
    PageView view =
        PageView.of(errand.request("view", Json.object().put("tab", tab).put("kind", kind)));
    if (kind.equals("snapshot")) {
      errand.saw(tab, view);
    }
    return view.stretch(errand.idOf(tab), offset, maxChars);
  }

  FindElements.Result find(FindElements call) {
    CssSelectors.check(call.selector());
    JsonNode found =
        errand.request(
            "find",
            errand.in(call.tabId()).put("limit", call.limit() + 1).set("query", Json.tree(call)));
    var elements = new ArrayList<ElementState>();
    for (int chars = 0;
        elements.size() < Math.min(found.size(), call.limit())
            && chars < Limits.REPLY_CHARS - 3000; ) {
      elements.add(Json.MAPPER.convertValue(found.get(elements.size()), ElementState.class));
      chars += elements.getLast().render().length() + 1;
    }
    return new FindElements.Result(elements, elements.size() < found.size());
  }

  ElementState element(GetElementState call) {
    return Json.MAPPER.convertValue(
        errand.request("elementState", errand.in(call.tabId()).put("element", call.elementId())),
        ElementState.class);
  }

  GetPageState.Result state(@Nullable String tabId) {
    JsonNode state = errand.request("pageState", errand.in(tabId));
    TabFacts tab = TabFacts.of(state.path("tab"));
    return new GetPageState.Result(
        new Tabs(errand).whole(tab),
        tab.loading(),
        Json.MAPPER.convertValue(state.get("viewport"), GetPageState.Viewport.class),
        dialogIn(state));
  }

  WaitFor.Result waitFor(WaitFor call) {
    CssSelectors.check(call.condition().selector());
    int tab = errand.tab(call.tabId());
    JsonNode outcome =
        errand.request(
            "waitFor", Json.object().put("tab", tab).set("expect", Json.tree(call.condition())));
    PageView page = PageView.of(outcome.path("page"));
    if (!outcome.path("verified").asBoolean()) {
      throw new Refusal(
          ErrorCode.TIMED_OUT,
          "%s did not meet the condition in %d ms."
              .formatted(page.url(), call.condition().timeoutMs()),
          "Take a snapshot to see what it shows, or wait again.");
    }
    return new WaitFor.Result(
        errand.idOf(tab), page.url(), SnapshotDiff.between(errand.saw(tab, page), page));
  }

  static @Nullable PageDialog dialogIn(JsonNode reply) {
    return reply.has("dialog")
        ? new PageDialog(reply.at("/dialog/type").asText(), reply.at("/dialog/message").asText())
        : null;
  }
}
