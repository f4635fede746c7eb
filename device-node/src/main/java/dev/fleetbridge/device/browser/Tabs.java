package dev.fleetbridge.device.browser;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.policy.browser.WebOrigin;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.ToolResult;
import dev.fleetbridge.protocol.tools.browser.ActivateTab;
import dev.fleetbridge.protocol.tools.browser.BrowserTool;
import dev.fleetbridge.protocol.tools.browser.CloseTab;
import dev.fleetbridge.protocol.tools.browser.ListTabs;
import dev.fleetbridge.protocol.tools.browser.SelectAiTab;
import dev.fleetbridge.protocol.tools.browser.TabInfo;
import java.util.ArrayList;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lists, selects, shows and closes tabs. */
record Tabs(Errand errand) {
  ListTabs.Result list(int offset) {
    JsonNode all = errand.request("listTabs", Json.object());
    var page = new ArrayList<TabInfo>();
    int next = offset;
    for (int chars = 0; next < all.size() && chars < Limits.REPLY_CHARS - 2000; next++) {
      page.add(listed(TabFacts.of(all.get(next))));
      chars += page.getLast().render().length() + 1;
    }
    return new ListTabs.Result(page, all.size(), next < all.size() ? next : null);
  }

  TabInfo active() {
    return errand
        .request("activeTab", Json.object())
        .valueStream()
        .findFirst()
        .map(TabFacts::of)
        .map(this::listed)
        .orElseThrow(
            () ->
                new Refusal(
                    ErrorCode.NOT_FOUND,
                    "The browser has no window in front.",
                    "Use browser_list_tabs."));
  }

  ToolResult arrange(BrowserTool.Arranging call) {
    return switch (call) {
      case SelectAiTab(String tabId) -> {
        TabFacts tab = TabFacts.of(errand.request("selectTab", errand.in(tabId)));
        errand.workIn(tab);
        yield listed(tab);
      }
      case ActivateTab shown ->
          listed(TabFacts.of(errand.request("activateTab", errand.in(shown.tabId()))));
      case CloseTab closed -> {
        int tab = TabFacts.of(errand.request("closeTab", errand.in(closed.tabId()))).id();
        errand.book().closed(tab);
        yield new CloseTab.Result(errand.idOf(tab));
      }
    };
  }

  /** A tab that the caller has been allowed to read. */
  TabInfo whole(TabFacts tab) {
    return info(tab, PageView.shortened(tab.url()), tab.title(), null);
  }

  private TabInfo listed(TabFacts tab) {
    String withheld = whyWithheld(tab);
    String url = tab.url().split("[?#]", 2)[0].replaceFirst("//[^/]*@", "//");
    // A page without a title is given its address as one.
    boolean titledByAddress =
        tab.title().contains(url.substring(url.indexOf("//") + 2).replaceFirst("/$", ""));
    return withheld == null
        ? info(tab, PageView.shortened(url), titledByAddress ? "" : tab.title(), null)
        : info(tab, null, null, withheld);
  }

  private @Nullable String whyWithheld(TabFacts tab) {
    if (errand.isAnothers(tab)) {
      return "another caller's";
    }
    if (tab.ownerPage()) {
      return "Fleetbridge's own page";
    }
    if (WebOrigin.of(tab.url()).isEmpty()) {
      return "not a web page";
    }
    return errand.sites().admits(tab.url()) ? null : "not an allowed domain";
  }

  private TabInfo info(
      TabFacts tab, @Nullable String url, @Nullable String title, @Nullable String withheld) {
    boolean working = errand.book().workingTab(errand.job().caller()).equals(Optional.of(tab.id()));
    return new TabInfo(
        errand.idOf(tab.id()),
        tab.inGroup() ? TabInfo.Space.AI : TabInfo.Space.HUMAN,
        tab.active(),
        working,
        url,
        title,
        withheld);
  }
}
