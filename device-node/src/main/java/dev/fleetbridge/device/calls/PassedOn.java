package dev.fleetbridge.device.calls;

import dev.fleetbridge.protocol.link.ResourceUpdate;
import dev.fleetbridge.protocol.link.Upstream;
import dev.fleetbridge.protocol.tools.ToolSpec;
import dev.fleetbridge.protocol.tools.UpstreamCall;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A capability whose tools are found at run time, and change. */
public interface PassedOn extends Capability<UpstreamCall> {
  /** Starts its servers. It may block briefly. */
  void begin(Runnable offerChanged, Consumer<ResourceUpdate> updates);

  /** Waits for the first lists, and refuses if a server that is required has none. */
  void awaitServers();

  Optional<ToolSpec> tool(String name);

  List<Upstream> offer();

  /** The caller's call that waits for answers under this state. */
  Optional<UpstreamCall> waiting(String state, String caller);

  /** Answers a job whose state belongs to no call that waits. */
  void refuseState(Job job);
}
