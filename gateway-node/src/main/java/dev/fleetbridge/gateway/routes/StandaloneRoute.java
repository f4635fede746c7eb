package dev.fleetbridge.gateway.routes;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.UnsafeByteOperations;
import dev.fleetbridge.gateway.calls.Access;
import dev.fleetbridge.gateway.calls.OpenCall;
import dev.fleetbridge.gateway.mcp.Endpoint;
import dev.fleetbridge.gateway.sharding.Audience;
import dev.fleetbridge.gateway.sharding.Delivery;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.link.Cancel;
import dev.fleetbridge.protocol.link.Dialogue;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.Offer;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.ToolSpec;
import dev.fleetbridge.protocol.tools.Toolset;
import dev.fleetbridge.runtime.link.Link;
import dev.fleetbridge.runtime.link.LocalDevice;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One device in this process, served to the client that started it. There is no gateway, so no
 * grant and no approvals: the device's own policy and audit decide alone.
 */
public final class StandaloneRoute implements Endpoint {
  private static final String CALLER = "stdio";
  private static final int REPLY_MILLIS = 48_000;

  private final LocalDevice device;
  private final Offer offer;
  private final List<ToolSpec> tools;
  private final boolean structured;
  private final Map<String, Delivery> open = new ConcurrentHashMap<>();

  public static StandaloneRoute of(LocalDevice device, String toolsets, boolean structured) {
    var route =
        new StandaloneRoute(device, Grant.DEFAULT.select(Routes.parse(toolsets)), structured);
    device.replyOn(Link.inProcess(route::receive));
    return route;
  }

  private StandaloneRoute(LocalDevice device, Set<Toolset> toolsets, boolean structured) {
    this.device = device;
    this.structured = structured;
    offer = device.hello().getOffer();
    tools =
        ToolCatalog.all().stream()
            .filter(
                tool ->
                    toolsets.contains(tool.toolset())
                        && !tool.onGateway()
                        && offer.getToolsList().contains(tool.name()))
            .toList();
  }

  /** The roots, for a model that has no list_devices to ask. */
  static String describeRoots(Offer offer) {
    return "Roots:"
        + offer.getRootsList().stream()
            .map(
                root ->
                    "\n"
                        + root
                        + (offer.getWritableRootsList().contains(root)
                            ? " (read-write)"
                            : " (read-only)"))
            .collect(joining());
  }

  @Override
  public String callerId() {
    return CALLER;
  }

  @Override
  public String instructions() {
    return "Files and search within these folders. A relative path starts at the first.\n"
        + describeRoots(offer);
  }

  @Override
  public List<ObjectNode> tools() {
    return tools.stream().map(tool -> tool.listing(false)).toList();
  }

  @Override
  public boolean structured() {
    return structured;
  }

  @Override
  public OpenCall call(String tool, ObjectNode arguments, Audience audience) {
    String id = Handles.create(Device.LOCAL);
    List<String> names = tools.stream().map(ToolSpec::name).toList();
    // A tool that the policy turns off is left to the device, which says so and audits it.
    if (!names.contains(tool)
        && (offer.getToolsList().contains(tool)
            || ToolCatalog.find(tool).filter(known -> !known.onGateway()).isEmpty())) {
      return OpenCall.answered(Access.unknownTool(tool, names).problem().toReply(id));
    }
    if (arguments.path("device").asText().equals(Device.LOCAL)) {
      arguments.remove("device");
    }
    Call call =
        Call.newBuilder()
            .setId(id)
            .setTool(tool)
            .setArguments(UnsafeByteOperations.unsafeWrap(Json.bytes(arguments)))
            .setCallerId(CALLER)
            .setCallerName(CALLER)
            .setReplyWithinMillis(REPLY_MILLIS)
            .setStructured(structured)
            .setProfile(Names.of(Profile.FULL))
            .setDialogue(audience.dialogue().orElse(Dialogue.getDefaultInstance()))
            .build();
    var delivery = new Delivery(call, false, 0, audience, new CompletableFuture<>());
    open.put(id, delivery);
    device.receive(Frame.newBuilder().setCall(call).build());
    return new OpenCall(
        delivery.reply(),
        () -> device.receive(Frame.newBuilder().setCancel(Cancel.newBuilder().setId(id)).build()));
  }

  private void receive(Frame frame) {
    Delivery delivery =
        frame.hasReply()
            ? open.remove(frame.getReply().getId())
            : open.get(frame.getProgress().getId());
    if (delivery != null && frame.hasReply()) {
      delivery.reply().complete(frame.getReply());
    } else if (delivery != null) {
      delivery.audience().hear(frame.getProgress());
    }
  }
}
