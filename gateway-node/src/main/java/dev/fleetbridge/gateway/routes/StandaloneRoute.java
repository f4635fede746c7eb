package dev.fleetbridge.gateway.routes;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.calls.Access;
import dev.fleetbridge.gateway.calls.OpenCall;
import dev.fleetbridge.gateway.mcp.Endpoint;
import dev.fleetbridge.gateway.sharding.Audience;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.link.Dialogue;
import dev.fleetbridge.protocol.link.Offer;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.ToolSpec;
import dev.fleetbridge.protocol.tools.Toolset;
import dev.fleetbridge.runtime.link.LocalDevice;
import java.util.List;
import java.util.Set;

/**
 * One device in this process, served to the client that started it. There is no gateway, so no
 * grant and no approvals: the device's own policy and audit decide alone.
 */
public final class StandaloneRoute implements Endpoint {
  private static final String CALLER = "stdio";

  private final DirectCalls calls;
  private final Offer offer;
  private final List<ToolSpec> tools;
  private final boolean structured;

  public StandaloneRoute(LocalDevice device, String askedToolsets, boolean structured) {
    Set<Toolset> toolsets = Grant.DEFAULT.select(Routes.parse(askedToolsets));
    calls = new DirectCalls(device, CALLER);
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

    List<String> names = tools.stream().map(ToolSpec::name).toList();
    // A tool that the policy turns off is left to the device, which says so and audits it.
    if (!names.contains(tool)
        && (offer.getToolsList().contains(tool)
            || ToolCatalog.find(tool).filter(known -> !known.onGateway()).isEmpty())) {
      return OpenCall.answered(
          Access.unknownTool(tool, names).problem().toReply(Handles.create(Device.LOCAL)));
    }
    if (arguments.path("device").asText().equals(Device.LOCAL)) {
      arguments.remove("device");
    }
    return calls.start(
        calls
            .prepare(tool, arguments)
            .setStructured(structured)
            .setDialogue(audience.dialogue().orElse(Dialogue.getDefaultInstance())),
        audience);
  }
}
