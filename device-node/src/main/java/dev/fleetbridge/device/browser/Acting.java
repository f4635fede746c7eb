package dev.fleetbridge.device.browser;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.policy.browser.CssSelectors;
import dev.fleetbridge.policy.browser.KeyChord;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.ToolResult;
import dev.fleetbridge.protocol.tools.browser.ActionReport;
import dev.fleetbridge.protocol.tools.browser.BrowserTool;
import dev.fleetbridge.protocol.tools.browser.Click;
import dev.fleetbridge.protocol.tools.browser.DoubleClick;
import dev.fleetbridge.protocol.tools.browser.DownloadFile;
import dev.fleetbridge.protocol.tools.browser.Expectation;
import dev.fleetbridge.protocol.tools.browser.GoBack;
import dev.fleetbridge.protocol.tools.browser.GoForward;
import dev.fleetbridge.protocol.tools.browser.HandleDialog;
import dev.fleetbridge.protocol.tools.browser.Hover;
import dev.fleetbridge.protocol.tools.browser.Navigate;
import dev.fleetbridge.protocol.tools.browser.OpenTab;
import dev.fleetbridge.protocol.tools.browser.PressKey;
import dev.fleetbridge.protocol.tools.browser.Reload;
import dev.fleetbridge.protocol.tools.browser.Scroll;
import dev.fleetbridge.protocol.tools.browser.SelectOption;
import dev.fleetbridge.protocol.tools.browser.TypeText;
import dev.fleetbridge.protocol.tools.browser.UploadFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The tools that load a page or give it input. */
record Acting(Errand errand) {
  ActionReport navigate(BrowserTool.Navigating call) {
    JsonNode outcome =
        switch (call) {
          case OpenTab(String url) -> open(url);
          case Navigate go -> go(go);
          case GoBack back -> errand.request("travel", errand.in(back.tabId()).put("steps", -1));
          case GoForward forward ->
              errand.request("travel", errand.in(forward.tabId()).put("steps", 1));
          case Reload again -> errand.request("travel", errand.in(again.tabId()).put("steps", 0));
        };
    for (String failure : List.of("blocked", "withheld")) {
      if (outcome.has(failure)) {
        throw new Refusal(Problem.of(outcome.get(failure)));
      }
    }
    return report(outcome);
  }

  /** The person may have closed the working tab, or the browser. */
  private JsonNode go(Navigate call) {
    try {
      return errand.request("navigate", errand.in(call.tabId()).put("url", call.url()));
    } catch (Refusal refusal) {
      if (call.tabId() != null || refusal.problem().code() != ErrorCode.NOT_FOUND) {
        throw refusal;
      }
      return open(call.url());
    }
  }

  private JsonNode open(String url) {
    TabFacts tab = TabFacts.of(errand.request("openTab", Json.object().put("url", url)));
    errand.workIn(tab);
    return errand.request("navigate", Json.object().put("tab", tab.id()).put("url", url));
  }

  ToolResult act(BrowserTool.Acting call, Uploads uploads) throws IOException {
    ObjectNode target = errand.in(call.tabId()).put("element", call.elementId());
    Expectation expect = call.expect();
    if (expect != null) {
      CssSelectors.check(expect.selector());
      target.set("expect", Json.tree(expect));
    }
    return switch (call) {
      case Click _ -> perform("point", target.put("clicks", 1));
      case DoubleClick _ -> perform("point", target.put("clicks", 2));
      case Hover _ -> perform("point", target.put("clicks", 0));
      case TypeText typed ->
          perform(
              "type",
              target
                  .put("text", typed.text())
                  .put("append", typed.append())
                  .set("submit", typed.submit() ? Json.tree(KeyChord.parse("Enter")) : null));
      case SelectOption chosen ->
          perform("select", target.set("values", Json.tree(chosen.values())));
      case PressKey pressed ->
          perform("press", target.set("key", Json.tree(KeyChord.parse(pressed.key()))));
      case Scroll by -> perform("scroll", target.put("x", by.x()).put("y", by.y()));
      case HandleDialog answer ->
          perform(
              "answerDialog",
              target
                  .put("accept", answer.accept())
                  .put("text", Objects.toString(answer.text(), "")));
      case UploadFile upload ->
          perform("upload", target.set("files", uploads.read(upload.paths())));
      case DownloadFile download -> new Downloads(errand).start(download);
    };
  }

  private ActionReport perform(String operation, ObjectNode params) {
    return report(errand.request(operation, params));
  }

  private ActionReport report(JsonNode outcome) {
    TabFacts tab = TabFacts.of(outcome.path("tab"));
    Boolean verified = outcome.has("verified") ? outcome.get("verified").asBoolean() : null;
    String url = null;
    String changes = "";
    if (outcome.has("page")) {
      PageView page = PageView.of(outcome.get("page"));
      Optional<PageView> before = errand.saw(tab.id(), page);
      boolean stayed =
          before
              .filter(old -> old.document().equals(page.document()) && old.url().equals(page.url()))
              .isPresent();
      url = stayed ? null : page.url();
      changes = SnapshotDiff.between(before, page);
    }
    boolean mayNeedFocus = verified != null && !verified && !tab.active() && outcome.has("page");
    return new ActionReport(
        errand.idOf(tab.id()),
        true,
        verified,
        mayNeedFocus ? true : null,
        url,
        Reading.dialogIn(outcome),
        notes(outcome),
        changes);
  }

  private List<String> notes(JsonNode outcome) {
    var notes = new ArrayList<String>();
    for (JsonNode opened : outcome.path("opened")) {
      errand.book().claim(opened.asInt(), errand.job().caller());
      notes.add("It opened the tab " + errand.idOf(opened.asInt()) + ".");
    }
    if (outcome.has("blocked")) {
      notes.add("Its navigation was stopped. " + summary(outcome.get("blocked")));
    }
    if (outcome.has("withheld")) {
      notes.add("The tab cannot be read now. " + summary(outcome.get("withheld")));
    }
    if (outcome.path("chooser").asBoolean()) {
      notes.add("It asks for a file. Use browser_upload_file on the same element.");
    }
    return notes;
  }

  private static String summary(JsonNode json) {
    Problem problem = Problem.of(json);
    return problem.code() + ": " + problem.message();
  }
}
