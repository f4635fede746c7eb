package dev.fleetbridge.cli.gate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import dev.fleetbridge.cli.nodes.DeviceWiring;
import dev.fleetbridge.device.DeviceNode;
import dev.fleetbridge.gateway.copy.Copy;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.browser.OpenTab;
import dev.fleetbridge.protocol.tools.fleet.CopyFile;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.link.Link;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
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
  private final Map<String, CompletableFuture<Reply>> waiting = new ConcurrentHashMap<>();

  RealDevice(Yard yard) throws IOException {
    ObjectNode keys = Json.object().put("profile", "full");
    keys.putObject("filesystem").putArray("writable_roots").add(yard.root().toString());
    keys.putObject("commands").put("mode", "unrestricted").put("max_sessions", 64);
    keys.putObject("browser").put("enabled", true).putArray("upload_extensions").add("*");
    var home = new Home(yard.root().resolve(Yard.HOME));
    browser = new StandInBrowser(home);
    device = DeviceWiring.start("gate", Shapes.read(DevicePolicy.class, keys), home);
    device.replyOn(Link.inProcess(this::receive));
    browser.connect();
    send(Call.newBuilder()
            .setId(Handles.create("gate"))
            .setTool(ToolCatalog.of(OpenTab.class).name())
            .setArguments(ByteString.copyFrom(Json.bytes(new OpenTab("about:blank")))))
        .join();
  }

  @Override
  public Answer call(Probe probe, String path) {
    Call.Builder call =
        Call.newBuilder()
            .setId(Handles.create("gate"))
            .setTool(probe.tool().name())
            .setArguments(ByteString.copyFrom(Json.bytes(probe.arguments(path))));
    CompletableFuture<Reply> reply =
        probe.tool().bind(probe.arguments(path)) instanceof CopyFile copy
            ? new Copy(call.getId(), copy.between("gate", "gate"), this::send, this::send)
                .start(() -> send(call), () -> {})
            : send(call);
    return answerOf(reply.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join());
  }

  private CompletableFuture<Reply> send(Call.Builder unsigned) {
    var reply = new CompletableFuture<Reply>();
    Call call =
        unsigned
            .setCallerId("gate")
            .setCallerName("gate")
            .setProfile(Names.of(Profile.FULL))
            .setReplyWithinMillis((int) PATIENCE.toMillis() / 2)
            .build();
    waiting.put(call.getId(), reply);
    device.receive(Frame.newBuilder().setCall(call).build());
    return reply;
  }

  @Override
  public void close() {
    browser.close();
    device.close();
  }

  private void receive(Frame frame) {
    CompletableFuture<Reply> reply = waiting.remove(frame.getReply().getId());
    if (reply != null) {
      reply.complete(frame.getReply());
    }
  }

  private static Answer answerOf(Reply reply) {
    if (reply.hasFailure()) {
      return new Answer(false, Problem.of(reply.getFailure()).render());
    }
    String text = reply.getBody().toStringUtf8();
    return new Answer(!REFUSED_PART.matcher(text).find(), text);
  }
}
