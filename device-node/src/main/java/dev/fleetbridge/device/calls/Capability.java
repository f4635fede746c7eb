package dev.fleetbridge.device.calls;

import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.protocol.tools.ToolCall;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** The workers behind one toolset. They outlive the link. */
public interface Capability<T extends ToolCall> {
  /** The sealed interface of the tools that it serves. */
  Class<T> tools();

  /** Whether this device's policy enables the tool. One that it does not is never submitted. */
  boolean offers(Class<? extends T> tool);

  /** Hands a call to a worker, which answers through the job. It must not block. */
  void submit(T call, Job job);

  /**
   * What running the call would risk, found without changing anything. It may block, and it throws
   * the refusal that the call itself would meet. Workers pass the same risks to {@link
   * Job#require}.
   */
  default List<Risk> risksOf(T call) throws IOException {
    return List.of();
  }

  /** The same, for tools that work on what belongs to one {@link Job#caller}. */
  default List<Risk> risksOf(T call, String caller) throws IOException {
    return risksOf(call);
  }

  /**
   * The sections of device.yaml that only this capability reads, and that it can follow while it
   * runs. A change to any other section replaces all workers.
   */
  default Set<String> adopts() {
    return Set.of();
  }

  /**
   * Follows a change to those sections. It may block. Afterwards {@link #offers} is asked again,
   * and the gateway is told.
   */
  default void reconfigure(DevicePolicy policy) {}

  /** It gets no more calls, so the threads that no actor of its own ends can go. */
  default void retire() {}

  /** The policy in force and anything that needs the owner's attention, a sentence a line. */
  default List<String> describe() {
    return List.of();
  }
}
