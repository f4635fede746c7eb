package dev.fleetbridge.cli.gate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.cli.nodes.DeviceWiring;
import dev.fleetbridge.device.DeviceNode;
import dev.fleetbridge.device.search.index.IndexQuery.Answer;
import dev.fleetbridge.gateway.copy.Copy;
import dev.fleetbridge.gateway.routes.DirectCalls;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.link.Dialogue;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.protocol.mcp.Ability;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.browser.OpenTab;
import dev.fleetbridge.protocol.tools.fleet.CopyFile;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** The product's own device, on the yard's root, allowed everything that policy can allow. */
final class RealDevice implements Subject, AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /** A tool that takes several paths reports a refused one inside a successful reply. */
  private static final Pattern REFUSED_PART =
      Pattern.compile(": (PATH_DENIED|NOT_FOUND|NOT_A_FILE): ");

  private final DeviceNode device;
  private final StandInBrowser browser;
  private final DirectCalls calls;

  RealDevice(Yard yard) throws IOException {
    ObjectNode keys = Json.object().put("profile", "full");
    keys.putObject("filesystem").putArray("writable_roots").add(yard.root().toString());
    keys.putObject("commands").put("mode", "unrestricted").put("max_sessions", 64);
    keys.putObject("browser").put("enabled", true).putArray("upload_extensions").add("*");
    var home = new Home(yard.root().resolve(Yard.HOME));
    browser = new StandInBrowser(home);
    device = DeviceWiring.start("gate", Shapes.read(DevicePolicy.class, keys), home);
    calls = new DirectCalls(device, "gate");
    browser.connect();
    calls
        .send(calls.prepare(ToolCatalog.of(OpenTab.class).name(), new OpenTab("about:blank")))
        .join();
  }

  @Override
  public Answer call(Probe probe, String path) {
    Call.Builder call = calls.prepare(probe.tool().name(), probe.arguments(path));
    // A tool that asks the client then replies with all that it would send.
    call.setDialogue(Dialogue.newBuilder().setAbilities(Ability.ALL));
    CompletableFuture<Reply> reply =
        probe.tool().bind(probe.arguments(path)) instanceof CopyFile copy
            ? new Copy(call.getId(), copy.between("gate", "gate"), calls::send, calls::send)
                .start(() -> calls.send(call), () -> {})
            : calls.send(call);
    return answerOf(reply.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join());
  }

  @Override
  public void close() {
    browser.close();
    device.close();
  }

  private static Answer answerOf(Reply reply) {
    if (reply.hasFailure()) {
      return new Answer(false, Problem.of(reply.getFailure()).render());
    }
    String text = reply.getBody().toStringUtf8();
    return new Answer(!REFUSED_PART.matcher(text).find(), text);
  }
}
