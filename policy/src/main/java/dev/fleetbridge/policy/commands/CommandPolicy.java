package dev.fleetbridge.policy.commands;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.policy.files.ConfiguredPaths;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code commands} section of device.yaml. */
public record CommandPolicy(
    @Doc("allowlist runs listed programs without a shell; unrestricted gives a shell.")
        @Default("disabled")
        Mode mode,
    @Doc("The programs of allowlist mode: names on the PATH, or absolute paths.") @Default("[]")
        List<String> allowlist,
    @Doc("The shell of unrestricted mode. Default: /bin/sh, or powershell.exe on Windows.")
        @Nullable String shell,
    @Doc("Confine commands to the roots. Off lets them do all that this OS user can.")
        @Default("on")
        boolean sandbox,
    @Doc("ask gives the network to a call that sets `network` and is approved.") @Default("ask")
        Network network,
    @Doc("Further folders that sandboxed commands may read, such as toolchains.") @Default("[]")
        List<String> readable,
    @Doc("Also let them read the toolchains on this node's PATH.") @Default("true")
        boolean pathToolchains,
    @Doc("Let them use Unix sockets. Any socket inside a folder they can read is then in reach.")
        @Default("false")
        boolean unixSockets,
    @Doc("How long run_command runs unless the call says.")
        @Default("120")
        @Range(min = 1, max = 604_800)
        int defaultTimeoutSeconds,
    @Doc("The most that run_command can ask for.") @Default("3600") @Range(min = 1, max = 604_800)
        int maxTimeoutSeconds,
    @Doc("The longest life of a start_process session.")
        @Default("14400")
        @Range(min = 1, max = 604_800)
        int maxSessionSeconds,
    @Doc("How many commands and sessions one token may have running.")
        @Default("16")
        @Range(min = 1, max = 64)
        int maxSessions,
    @Doc("How much output one reply holds.") @Default("28000") @Range(min = 256, max = 56_000)
        int maxOutputBytes,
    @Doc("How much of its latest output a session keeps.")
        @Default("1048576")
        @Range(min = 1024, max = 67_108_864)
        int spoolBytes,
    @Doc("Also withhold environment variables whose names contain one of these.") @Default("[]")
        List<String> stripEnv,
    @Doc("Variables to pass on although they look like credentials.") @Default("[]")
        List<String> keepEnv) {
  public CommandPolicy {
    ConfiguredPaths.requireAbsolute("readable", readable);
  }

  /** Which commands may run. */
  public enum Mode {
    DISABLED,
    ALLOWLIST,
    UNRESTRICTED
  }

  /** When a sandboxed command has the network. */
  public enum Network {
    NEVER,
    ASK,
    ALLOW
  }

  /** How long a run_command may take, given what the call asked for. */
  public int timeoutFor(@Nullable Integer asked) {
    return Math.min(requireNonNullElse(asked, defaultTimeoutSeconds), maxTimeoutSeconds);
  }

  /** How long a start_process session may live, given what the call asked for. */
  public int lifetimeFor(@Nullable Integer asked) {
    return Math.min(requireNonNullElse(asked, maxSessionSeconds), maxSessionSeconds);
  }

  /** What it risks to ask for the network. Where that is never allowed, it refuses. */
  public List<Risk> risksOfNetwork() {
    return switch (network) {
      case ALLOW -> List.of();
      case ASK -> List.of(new Risk(Risk.Kind.NETWORK, "The command uses the network."));
      case NEVER ->
          throw new Refusal(
              ErrorCode.POLICY_DENIED,
              "This device never gives commands the network.",
              "Call without `network`, or have the owner set `commands.network: ask` in device.yaml.");
    };
  }
}
