package dev.fleetbridge.cli;

import dev.fleetbridge.cli.browser.BrowserCommand;
import dev.fleetbridge.cli.cache.CacheCommand;
import dev.fleetbridge.cli.client.CallCommand;
import dev.fleetbridge.cli.client.CpCommand;
import dev.fleetbridge.cli.client.DrillCommand;
import dev.fleetbridge.cli.client.StdioCommand;
import dev.fleetbridge.cli.cluster.BackupCommand;
import dev.fleetbridge.cli.cluster.ClusterCommand;
import dev.fleetbridge.cli.cluster.RestoreCommand;
import dev.fleetbridge.cli.config.ConfigCommand;
import dev.fleetbridge.cli.config.SetupCommand;
import dev.fleetbridge.cli.connect.ConnectCommand;
import dev.fleetbridge.cli.doctor.DoctorCommand;
import dev.fleetbridge.cli.gate.GateCommand;
import dev.fleetbridge.cli.nodes.DeviceCommand;
import dev.fleetbridge.cli.nodes.JoinCommand;
import dev.fleetbridge.cli.nodes.UpCommand;
import dev.fleetbridge.cli.operation.LogsCommand;
import dev.fleetbridge.cli.operation.RestartCommand;
import dev.fleetbridge.cli.operation.StartCommand;
import dev.fleetbridge.cli.operation.StopCommand;
import dev.fleetbridge.cli.owner.ApprovalsCommand;
import dev.fleetbridge.cli.owner.ApproveCommand;
import dev.fleetbridge.cli.owner.AuditCommand;
import dev.fleetbridge.cli.owner.CaCommand;
import dev.fleetbridge.cli.owner.DashboardCommand;
import dev.fleetbridge.cli.owner.DenyCommand;
import dev.fleetbridge.cli.owner.DevicesCommand;
import dev.fleetbridge.cli.owner.InviteCommand;
import dev.fleetbridge.cli.owner.LabelCommand;
import dev.fleetbridge.cli.owner.OAuthCommand;
import dev.fleetbridge.cli.owner.RevokeCommand;
import dev.fleetbridge.cli.owner.StatusCommand;
import dev.fleetbridge.cli.owner.TokenCommand;
import dev.fleetbridge.cli.owner.WorkspaceCommand;
import dev.fleetbridge.cli.pack.InstallCliCommand;
import dev.fleetbridge.cli.pack.PackCommand;
import dev.fleetbridge.cli.service.ServiceCommand;
import dev.fleetbridge.cli.trash.TrashCommand;
import dev.fleetbridge.cli.tunnel.TunnelCommand;
import dev.fleetbridge.cli.upstream.SecretCommand;
import dev.fleetbridge.cli.upstream.UpstreamCommand;
import dev.fleetbridge.runtime.Version;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** Every command, and the parser that finds the one that was meant. */
@Command(
    name = "fleetbridge",
    description =
        "One self-hosted MCP endpoint for files, search and commands on all your computers.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Commands.VersionText.class,
    footer = "%nState lives in $FLEETBRIDGE_HOME (default ~/.fleetbridge).")
final class Commands {
  private static final int USAGE_WIDTH = 100;
  private static final String HELP = "help";

  private Commands() {}

  static int run(String[] arguments) {
    return parser(arguments.length == 0 ? null : arguments[0]).execute(arguments);
  }

  /** The parser of the named command, or of all if there is no such command. */
  static CommandLine parser(@Nullable String name) {
    var program = new CommandLine(new Commands());
    Map<String, Class<?>> commands = commands();
    // Describing a command takes time, so only the one that was named is loaded.
    Class<?> named = HELP.equals(name) ? null : commands.get(name);
    for (var command : commands.entrySet()) {
      if (named == null || named.equals(command.getValue())) {
        program.addSubcommand(command.getKey(), command.getValue());
      }
    }
    return program
        .setExpandAtFiles(false)
        .setUsageHelpWidth(USAGE_WIDTH)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExecutionExceptionHandler((failure, _, _) -> Main.report(failure, false));
  }

  private static Map<String, Class<?>> commands() {
    var commands = new LinkedHashMap<String, Class<?>>();
    commands.put("setup", SetupCommand.class);
    commands.put("up", UpCommand.class);
    commands.put("start", StartCommand.class);
    commands.put("stop", StopCommand.class);
    commands.put("restart", RestartCommand.class);
    commands.put("logs", LogsCommand.class);
    commands.put("service", ServiceCommand.class);
    commands.put("config", ConfigCommand.class);
    commands.put("doctor", DoctorCommand.class);
    commands.put("connect", ConnectCommand.class);
    commands.put("dashboard", DashboardCommand.class);
    commands.put("token", TokenCommand.class);
    commands.put("oauth", OAuthCommand.class);
    commands.put("invite", InviteCommand.class);
    commands.put("join", JoinCommand.class);
    commands.put("device", DeviceCommand.class);
    commands.put("devices", DevicesCommand.class);
    commands.put("revoke", RevokeCommand.class);
    commands.put("workspace", WorkspaceCommand.class);
    commands.put("label", LabelCommand.class);
    commands.put("ca", CaCommand.class);
    commands.put("cluster", ClusterCommand.class);
    commands.put("backup", BackupCommand.class);
    commands.put("restore", RestoreCommand.class);
    commands.put("status", StatusCommand.class);
    commands.put("audit", AuditCommand.class);
    commands.put("approvals", ApprovalsCommand.class);
    commands.put("approve", ApproveCommand.class);
    commands.put("deny", DenyCommand.class);
    commands.put("upstream", UpstreamCommand.class);
    commands.put("secret", SecretCommand.class);
    commands.put("call", CallCommand.class);
    commands.put("cp", CpCommand.class);
    commands.put("drill", DrillCommand.class);
    commands.put("stdio", StdioCommand.class);
    commands.put("tunnel", TunnelCommand.class);
    commands.put("cache", CacheCommand.class);
    commands.put("pack", PackCommand.class);
    commands.put("install-cli", InstallCliCommand.class);
    commands.put("completion", CompletionCommand.class);
    commands.put("trash", TrashCommand.class);
    commands.put("browser", BrowserCommand.class);
    commands.put("gate", GateCommand.class);
    commands.put(HELP, CommandLine.HelpCommand.class);
    return commands;
  }

  static final class VersionText implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"fleetbridge " + Version.CURRENT};
    }
  }
}
