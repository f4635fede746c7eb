package dev.fleetbridge.device.browser;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.device.browser.link.Extension;
import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.policy.browser.WebOrigin;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.browser.BrowserTool;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One call on its way through the browser. It answers what the extension asks on the way. */
record Errand(
    BrowserTool call,
    Job job,
    Extension extension,
    Sites sites,
    TabBook book,
    ApprovedOrigins origins,
    String device) {
  private static final Pattern TAB_ID = Pattern.compile("(?:.*_)?(\\d{1,10})");

  JsonNode request(String operation, ObjectNode params) {
    // The browser cannot hold a new tab's request back to ask about it, so it needs the list.
    if (!(call instanceof BrowserTool.Looking) && !sites.policy().allowedDomains().isEmpty()) {
      params.set("allowed", Json.tree(sites.policy().allowedRules()));
    }
    return extension.request(job::onCancel, operation, params, this::judge);
  }

  /** Parameters that name the tab, or else the caller's working tab. */
  ObjectNode in(@Nullable String tabId) {
    return Json.object().put("tab", tab(tabId));
  }

  int tab(@Nullable String tabId) {
    return tabId != null
        ? numberOf(tabId)
        : book.workingTab(job.caller())
            .orElseThrow(
                () ->
                    new Refusal(
                        ErrorCode.NOT_FOUND,
                        "You have no working tab.",
                        "Open one with browser_open_tab, or give a tab_id from browser_list_tabs."));
  }

  static int numberOf(String tabId) {
    Matcher id = TAB_ID.matcher(tabId);
    if (!id.matches() || Long.parseLong(id.group(1)) > Integer.MAX_VALUE) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          Names.quote(tabId) + " is not a tab id.",
          "Take one from browser_list_tabs.");
    }
    return Integer.parseInt(id.group(1));
  }

  /** It is a handle, so a call that has one need not name the device. */
  String idOf(int tab) {
    return device + "_" + tab;
  }

  boolean isAnothers(TabFacts tab) {
    return book.ownerOf(tab).filter(owner -> !job.owns(owner)).isPresent();
  }

  /** Makes a tab of the group the caller's, and its working tab. */
  void workIn(TabFacts tab) {
    take(tab);
    book.workIn(tab.id(), job.caller());
  }

  /** Keeps the caller's snapshot of a tab, and returns the one before it. */
  Optional<PageView> saw(int tab, PageView snapshot) {
    return book.saw(job.caller(), tab, snapshot);
  }

  private void judge(JsonNode question) {
    if (question.has("tab")) {
      admit(TabFacts.of(question.get("tab")));
    } else if (question.has("read")) {
      sites.admitted(question.get("read").asText());
    } else {
      WebOrigin origin = sites.admitted(question.path("act").asText());
      origins.require(job, call, origin, sites.risksOn(origin));
    }
  }

  private void admit(TabFacts tab) {
    if (isAnothers(tab)) {
      throw anothers(tab);
    }
    if (!(call instanceof BrowserTool.Looking)) {
      take(tab);
    }
  }

  private void take(TabFacts tab) {
    if (!tab.inGroup() && !tab.shared()) {
      throw new Refusal(
          ErrorCode.HUMAN_SPACE,
          idOf(tab.id()) + " is one of the person's own tabs, which can only be read.",
          "Open the page with browser_open_tab, or ask them to drag the tab into the AI group.");
    }
    if (tab.inGroup() && !job.owns(book.claim(tab.id(), job.caller()))) {
      throw anothers(tab);
    }
  }

  private Refusal anothers(TabFacts tab) {
    return new Refusal(
        ErrorCode.FORBIDDEN,
        idOf(tab.id()) + " belongs to another caller.",
        "Open your own with browser_open_tab.");
  }
}
