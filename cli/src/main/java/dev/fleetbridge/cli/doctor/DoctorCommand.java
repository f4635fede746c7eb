package dev.fleetbridge.cli.doctor;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.cli.nodes.NodeKind;
import dev.fleetbridge.cli.nodes.RunningNode;
import dev.fleetbridge.device.uplink.Identity;
import dev.fleetbridge.gateway.GatewayConfig;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.ConfigFiles;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description =
        "Check this machine's gateway or device, running or not, and say how to mend what is wrong. Exits 1 if a check fails.")
public final class DoctorCommand implements Callable<Integer> {
  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  private final Home home = Home.fromEnvironment();
  private final List<Finding> findings = new ArrayList<>();

  /** The stable form of {@code doctor --json}. */
  public record Report(boolean ok, List<Finding> checks) {}

  public DoctorCommand() {}

  @Override
  public Integer call() {
    findings.add(MachineChecks.java());
    findings.addAll(Finding.of("keys", () -> MachineChecks.keyPermissions(home)));
    findings.addAll(Finding.of("keys", this::examineNode));
    findings.addAll(Finding.of("config", this::flagsInForce));
    boolean ok = findings.stream().noneMatch(finding -> finding.status() == Finding.Status.FAILED);
    Terminal.data(
        json
            ? Json.tree(new Report(ok, findings)).toString()
            : findings.stream().map(Finding::render).collect(joining("\n")));
    return ok ? 0 : 1;
  }

  private List<Finding> examineNode() throws IOException {
    var found = new ArrayList<Finding>();
    if (NodeKind.of(home) == NodeKind.DEVICE) {
      Identity identity = Identity.load(home).orElseThrow();
      config(home.deviceConfig(), DevicePolicy.class)
          .ifPresent(
              policy -> {
                found.addAll(new LinkChecks(home, identity, policy).all());
                found.addAll(new PolicyChecks(home, identity.name(), policy).all());
              });
      return found;
    }
    Optional<GatewayConfig> gateway = config(home.gatewayConfig(), GatewayConfig.class);
    gateway.ifPresent(config -> found.addAll(new GatewayChecks(home, config).all()));
    if (gateway.map(GatewayConfig::local).orElse(true)) {
      config(home.deviceConfig(), DevicePolicy.class)
          .ifPresent(policy -> found.addAll(new PolicyChecks(home, "local", policy).all()));
    }
    return found;
  }

  /** The other checks read the files, and so do not see what these flags share. */
  private List<Finding> flagsInForce() throws IOException {
    return RunningNode.find(home).flatMap(RunningNode::overrides).stream()
        .map(
            flags ->
                Finding.warning(
                    "config",
                    flags,
                    "They were not checked, and end with this run. Keep them with `fleetbridge config set`."))
        .toList();
  }

  private <T> Optional<T> config(Path file, Class<T> type) {
    try {
      T config = ConfigFiles.load(file, type);
      findings.add(
          Finding.ok(
              "config",
              file
                  + (Files.exists(file)
                      ? " is valid."
                      : " does not exist, so the defaults hold.")));
      return Optional.of(config);
    } catch (Refusal invalid) {
      findings.add(Finding.failed("config", invalid.problem()));
      return Optional.empty();
    }
  }
}
