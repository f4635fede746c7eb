package dev.fleetbridge.gateway.routes;

import com.google.protobuf.UnsafeByteOperations;
import dev.fleetbridge.gateway.calls.OpenCall;
import dev.fleetbridge.gateway.sharding.Audience;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.link.Cancel;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.runtime.link.Link;
import dev.fleetbridge.runtime.link.LocalDevice;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Calls a device in this process, with no gateway, under the device's own policy alone. */
public final class DirectCalls {
  /** Within the time for which a gateway's client would wait. */
  private static final int REPLY_MILLIS = 48_000;

  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private record Open(Audience audience, CompletableFuture<Reply> reply) {}

  private final LocalDevice device;
  private final String caller;
  private final Map<String, Open> open = new ConcurrentHashMap<>();

  public DirectCalls(LocalDevice device, String caller) {
    this.device = device;
    this.caller = caller;
    device.replyOn(Link.inProcess(this::receive));
  }

  public Call.Builder prepare(String tool, Object arguments) {
    return Call.newBuilder()
        .setId(Handles.create(Device.LOCAL))
        .setTool(tool)
        .setArguments(UnsafeByteOperations.unsafeWrap(Json.bytes(arguments)));
  }

  /** For a command, which must end even if the device never answers. */
  public CompletableFuture<Reply> send(Call.Builder unsigned) {
    return start(unsigned, _ -> {}).reply().orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS);
  }

  OpenCall start(Call.Builder unsigned, Audience audience) {
    Call call =
        unsigned
            .setCallerId(caller)
            .setCallerName(caller)
            .setProfile(Names.of(Profile.FULL))
            .setReplyWithinMillis(REPLY_MILLIS)
            .build();
    var reply = new CompletableFuture<Reply>();
    open.put(call.getId(), new Open(audience, reply));
    device.receive(Frame.newBuilder().setCall(call).build());
    return new OpenCall(reply, () -> cancel(call.getId()));
  }

  private void cancel(String id) {
    device.receive(Frame.newBuilder().setCancel(Cancel.newBuilder().setId(id)).build());
  }

  private void receive(Frame frame) {
    Open call =
        frame.hasReply()
            ? open.remove(frame.getReply().getId())
            : open.get(frame.getProgress().getId());
    if (call != null && frame.hasReply()) {
      call.reply().complete(frame.getReply());
    } else if (call != null) {
      call.audience().hear(frame.getProgress());
    }
  }
}
