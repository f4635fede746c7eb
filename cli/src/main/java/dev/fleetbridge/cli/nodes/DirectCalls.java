package dev.fleetbridge.cli.nodes;

import com.google.protobuf.ByteString;
import dev.fleetbridge.device.DeviceNode;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.runtime.link.Link;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Calls a device in this process, with no gateway, under the device's own policy alone. */
public final class DirectCalls {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final DeviceNode device;
  private final String caller;
  private final Map<String, CompletableFuture<Reply>> waiting = new ConcurrentHashMap<>();

  public DirectCalls(DeviceNode device, String caller) {
    this.device = device;
    this.caller = caller;
    device.replyOn(Link.inProcess(this::receive));
  }

  public Call.Builder prepare(String tool, Object arguments) {
    return Call.newBuilder()
        .setId(Handles.create(caller))
        .setTool(tool)
        .setArguments(ByteString.copyFrom(Json.bytes(arguments)));
  }

  public CompletableFuture<Reply> send(Call.Builder unsigned) {
    var reply = new CompletableFuture<Reply>();
    Call call =
        unsigned
            .setCallerId(caller)
            .setCallerName(caller)
            .setProfile(Names.of(Profile.FULL))
            .setReplyWithinMillis((int) PATIENCE.toMillis() / 2)
            .build();
    waiting.put(call.getId(), reply);
    device.receive(Frame.newBuilder().setCall(call).build());
    return reply.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS);
  }

  private void receive(Frame frame) {
    CompletableFuture<Reply> reply = waiting.remove(frame.getReply().getId());
    if (reply != null) {
      reply.complete(frame.getReply());
    }
  }
}
