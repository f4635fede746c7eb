package dev.fleetbridge.device.calls;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.policy.ToolFilter;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.tools.ToolCall;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.ToolSpec;
import dev.fleetbridge.protocol.tools.Toolset;
import dev.fleetbridge.protocol.tools.fleet.CopyFile;
import dev.fleetbridge.protocol.tools.fleet.GetCallResult;
import dev.fleetbridge.protocol.tools.fleet.SendCopy;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The capabilities of one device, and the tools that they offer between them. */
public final class Capabilities {
  /** What a gateway asks of the two devices of a copy. */
  private static final List<ToolSpec> COPY_ENDS =
      List.of(SendCopy.SPEC, ToolCatalog.of(CopyFile.class));

  private volatile Profile profile = Profile.STRICT;
  private volatile List<Capability<?>> all = List.of();
  private volatile Map<String, Capability<?>> byTool = Map.of();
  private volatile @Nullable CopySteps copySteps;
  private volatile @Nullable PassedOn passedOn;
  private volatile ToolFilter filter = new ToolFilter(List.of(), List.of());

  public Capabilities() {}

  /** Puts these in place of any earlier ones. */
  public void serve(DevicePolicy policy, List<Capability<?>> capabilities) {
    profile = policy.profile();
    filter = policy.tools();
    all = capabilities;
    for (Capability<?> capability : capabilities) {
      if (capability instanceof CopySteps steps) {
        copySteps = steps;
      } else if (capability instanceof PassedOn servers) {
        passedOn = servers;
      }
    }
    assignTools();
  }

  Profile profile() {
    return profile;
  }

  /** Passes a changed policy to every capability, and asks again what each offers. It may block. */
  public void reconfigure(DevicePolicy policy) {
    all.forEach(capability -> capability.reconfigure(policy));
    assignTools();
  }

  private void assignTools() {
    var assigned = new HashMap<String, Capability<?>>();
    for (Capability<?> capability : all) {
      Stream.concat(
              ToolCatalog.all().stream().filter(tool -> !tool.onGateway()),
              COPY_ENDS.stream().filter(_ -> capability instanceof CopySteps))
          .filter(tool -> profile.permits(tool.effect()) && offers(capability, tool))
          .filter(this::isAdmitted)
          .forEach(tool -> assigned.put(tool.name(), capability));
    }
    byTool = assigned;
  }

  /** Sending is the other half of copy_file. */
  private boolean isAdmitted(ToolSpec tool) {
    return filter.admits(
        tool.equals(SendCopy.SPEC) ? ToolCatalog.of(CopyFile.class).name() : tool.name());
  }

  public Optional<PassedOn> passedOn() {
    return Optional.ofNullable(passedOn);
  }

  public List<String> offeredTools() {
    return ToolCatalog.all().stream().map(ToolSpec::name).filter(byTool::containsKey).toList();
  }

  public List<String> describe() {
    return Stream.concat(
            all.stream().flatMap(capability -> capability.describe().stream()), idleDenials())
        .toList();
  }

  /** A misspelt denial would leave its tool on offer without a word. */
  private Stream<String> idleDenials() {
    List<String> names =
        ToolCatalog.all().stream().filter(tool -> !tool.onGateway()).map(ToolSpec::name).toList();
    return filter.denied().stream()
        .filter(
            pattern ->
                !pattern.contains("__")
                    && names.stream().noneMatch(name -> ToolFilter.names(List.of(pattern), name)))
        .map(
            pattern ->
                "tools.denied has "
                    + Names.quote(pattern)
                    + ", which is no built-in tool of a device."
                    + Names.suggest(pattern, names));
  }

  /** The tool of that name, if this device offers it. */
  public ToolSpec offered(String name) {
    return ToolCatalog.find(name)
        .or(() -> COPY_ENDS.stream().filter(end -> end.name().equals(name)).findFirst())
        .filter(tool -> byTool.containsKey(tool.name()))
        .or(() -> passedOn().flatMap(servers -> servers.tool(name)))
        .orElseThrow(() -> disabled(name));
  }

  /**
   * A slow upstream call asks its questions through get_call_result, and is answered there. That is
   * its next round, and must meet policy, audit and the ledger as such.
   */
  Call asItRuns(Call call) {
    if (call.getDialogue().getState().isEmpty()
        || !call.getTool().equals(ToolCatalog.of(GetCallResult.class).name())) {
      return call;
    }
    return passedOn()
        .flatMap(servers -> servers.waiting(call.getDialogue().getState(), call.getCallerId()))
        .map(
            earlier ->
                call.toBuilder()
                    .setTool(earlier.name())
                    .setArguments(ByteString.copyFrom(Json.bytes(earlier.arguments())))
                    .build())
        .orElse(call);
  }

  public List<Risk> risksOf(ToolSpec tool, ToolCall call, String caller) throws IOException {
    return risksOf(serving(tool), call, caller);
  }

  CopySteps copySteps() {
    return requireNonNull(copySteps);
  }

  void submit(ToolSpec tool, ToolCall call, Job job) {
    PassedOn servers = passedOn;
    if (call instanceof GetCallResult && servers != null && !job.dialogue().getState().isEmpty()) {
      servers.refuseState(job);
    } else {
      submit(serving(tool), call, job);
    }
  }

  /** The policy may have changed since the call was admitted. */
  private Capability<?> serving(ToolSpec tool) {
    return Optional.<Capability<?>>ofNullable(
            tool.toolset() == Toolset.UPSTREAM ? passedOn : byTool.get(tool.name()))
        .orElseThrow(() -> disabled(tool.name()));
  }

  private static Refusal disabled(String name) {
    return new Refusal(
        ErrorCode.TOOL_DISABLED,
        "This device's policy does not enable " + Names.quote(name) + ".",
        "Its owner can enable it in device.yaml. get_system_info shows the policy.");
  }

  private static <T extends ToolCall> boolean offers(Capability<T> capability, ToolSpec tool) {
    return capability.tools().isAssignableFrom(tool.type())
        && capability.offers(tool.type().asSubclass(capability.tools()));
  }

  private static <T extends ToolCall> List<Risk> risksOf(
      Capability<T> capability, ToolCall call, String caller) throws IOException {
    return capability.risksOf(capability.tools().cast(call), caller);
  }

  private static <T extends ToolCall> void submit(
      Capability<T> capability, ToolCall call, Job job) {
    capability.submit(capability.tools().cast(call), job);
  }
}
