package dev.fleetbridge.device.browser;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.WhenStopped;
import dev.fleetbridge.device.browser.link.Listener;
import dev.fleetbridge.device.calls.Capability;
import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.policy.browser.BrowserPolicy;
import dev.fleetbridge.policy.browser.WebOrigin;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.ToolResult;
import dev.fleetbridge.protocol.tools.browser.BrowserTool;
import dev.fleetbridge.protocol.tools.browser.Fallback;
import dev.fleetbridge.protocol.tools.browser.FindElements;
import dev.fleetbridge.protocol.tools.browser.GetAccessibilityTree;
import dev.fleetbridge.protocol.tools.browser.GetActiveTab;
import dev.fleetbridge.protocol.tools.browser.GetDom;
import dev.fleetbridge.protocol.tools.browser.GetElementState;
import dev.fleetbridge.protocol.tools.browser.GetPageState;
import dev.fleetbridge.protocol.tools.browser.GetPageText;
import dev.fleetbridge.protocol.tools.browser.GetRoutingPolicy;
import dev.fleetbridge.protocol.tools.browser.ListDownloads;
import dev.fleetbridge.protocol.tools.browser.ListTabs;
import dev.fleetbridge.protocol.tools.browser.Screenshot;
import dev.fleetbridge.protocol.tools.browser.UploadFile;
import dev.fleetbridge.protocol.tools.browser.WaitFor;
import dev.fleetbridge.runtime.Pools;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.stream.Stream;
import org.apache.pekko.actor.typed.javadsl.ActorContext;

/** Answers the browser toolset, which is off until device.yaml enables it. */
public final class BrowserWorkers implements Capability<BrowserTool> {
  /** A call holds a thread while its page loads or it waits for a condition. */
  private static final int RUNNING_CALLS = 32;

  private static final int QUEUED_CALLS = 64;

  private final String device;
  private final Roots roots;
  private final Listener listener;
  private final TabBook book = new TabBook();
  private final ApprovedOrigins origins = new ApprovedOrigins();
  private final ExecutorService pool = Pools.bounded("browser", RUNNING_CALLS, QUEUED_CALLS);
  private volatile BrowserPolicy policy;

  private BrowserWorkers(DeviceSettings settings, Roots roots) {
    this.roots = roots;
    device = settings.name();
    policy = settings.policy().browser();
    listener = new Listener(settings.home());
  }

  public static BrowserWorkers start(
      ActorContext<Void> guardian, DeviceSettings settings, Roots roots) {
    var workers = new BrowserWorkers(settings, roots);
    WhenStopped.run(
        guardian,
        "browser",
        () -> {
          workers.listener.follow(false);
          workers.pool.shutdownNow();
        });
    workers.reconfigure(settings.policy());
    return workers;
  }

  @Override
  public Class<BrowserTool> tools() {
    return BrowserTool.class;
  }

  @Override
  public boolean offers(Class<? extends BrowserTool> tool) {
    return policy.enabled() && !(tool == UploadFile.class && policy.uploadExtensions().isEmpty());
  }

  @Override
  public Set<String> adopts() {
    return Set.of("browser");
  }

  @Override
  public void reconfigure(DevicePolicy changed) {
    policy = changed.browser();
    listener.follow(changed.browser().enabled());
  }

  @Override
  public void submit(BrowserTool call, Job job) {
    if (call instanceof GetRoutingPolicy) {
      job.answer(routing());
    } else {
      job.answerOn(
          pool,
          () ->
              run(
                  new Errand(
                      call, job, listener.extension(), new Sites(policy), book, origins, device)));
    }
  }

  private ToolResult run(Errand errand) throws IOException {
    var reading = new Reading(errand);
    return switch (errand.call()) {
      case ListTabs call -> new Tabs(errand).list(call.offset());
      case GetActiveTab _ -> new Tabs(errand).active();
      case GetPageState call -> reading.state(call.tabId());
      case GetAccessibilityTree call ->
          reading.view(call.tabId(), "snapshot", call.offset(), call.maxChars());
      case GetPageText call -> reading.view(call.tabId(), "text", call.offset(), call.maxChars());
      case GetDom call -> reading.view(call.tabId(), "dom", call.offset(), call.maxChars());
      case FindElements call -> reading.find(call);
      case GetElementState call -> reading.element(call);
      case WaitFor call -> reading.waitFor(call);
      case Screenshot call -> new Screenshots(errand).take(call);
      case ListDownloads call -> new Downloads(errand).list(call.limit());
      case GetRoutingPolicy _ -> routing();
      case BrowserTool.Arranging call -> new Tabs(errand).arrange(call);
      case BrowserTool.Navigating call -> new Acting(errand).navigate(call);
      case BrowserTool.Acting call ->
          new Acting(errand).act(call, new Uploads(roots, errand.sites().policy()));
    };
  }

  private GetRoutingPolicy.Result routing() {
    return new GetRoutingPolicy.Result(policy.fallback(), Fallback.SCOPE);
  }

  /** It knows no caller, so it says what a first action would risk. */
  @Override
  public List<Risk> risksOf(BrowserTool call) throws IOException {
    if (call instanceof BrowserTool.Looking || call instanceof BrowserTool.Arranging) {
      return List.of();
    }
    JsonNode arguments = Json.tree(call);
    if (!arguments.has("url") && !arguments.has("tab_id")) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT, "The risk depends on the tab.", "Give the call a tab_id.");
    }
    ObjectNode where =
        arguments.has("url")
            ? Json.object().set("url", arguments.get("url"))
            : Json.object().put("tab", Errand.numberOf(arguments.path("tab_id").asText()));
    var sites = new Sites(policy);
    WebOrigin origin =
        sites.admitted(listener.extension().request(_ -> {}, "address", where, _ -> {}).asText());
    origins.asking(call, origin);
    return sites.risksOn(origin);
  }

  @Override
  public List<String> describe() {
    if (!policy.enabled()) {
      return List.of();
    }
    String sites =
        policy.allowedDomains().isEmpty() ? "any site" : String.join(", ", policy.allowedDomains());
    return Stream.concat(
            Stream.of("The browser can be read, and driven in its AI tab group, on " + sites + "."),
            listener
                .trouble()
                .filter(problem -> problem.code() != ErrorCode.BROWSER_DISCONNECTED)
                .map(problem -> problem.message() + " " + problem.remedy())
                .stream())
        .toList();
  }
}
