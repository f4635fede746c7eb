package dev.fleetbridge.cli.upstream;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.cli.config.ConfigFile;
import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.upstream.UpstreamCheck;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Visible;
import dev.fleetbridge.runtime.config.ConfigFiles;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.StoredSecrets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description =
        "Pass this machine's MCP servers on to the fleet. A running device follows at once.")
public final class UpstreamCommand {
  private static final String NEXT =
      "Under the balanced profile each call needs approval, unless the tool is in readOnlyTools. `fleetbridge upstream list` checks the servers and shows their tools.";

  private final Home home = Home.fromEnvironment();

  public UpstreamCommand() {}

  @Command(description = "Add a server: `add NAME -- COMMAND...`, or `add NAME --url URL`.")
  void add(
      @Mixin AddFlags flags,
      @Option(names = "--replace", description = "Replace a server of that name.") boolean replace)
      throws IOException {
    Draft draft = flags.draft();
    save(draft, replace);
    Terminal.guide("Added " + draft.name() + " to " + home.deviceConfig() + ". " + NEXT);
  }

  @Command(
      name = "import",
      description =
          "Add the servers of a Claude, Cursor or VS Code config file. Their variables and headers are stored as secrets.")
  int importFrom(
      @Parameters(paramLabel = "FILE") Path file,
      @Option(
              names = "--allow-remote",
              description = "Also take URLs that are not on this machine.")
          boolean allowRemote,
      @Option(names = "--replace", description = "Replace servers of the same name.")
          boolean replace)
      throws IOException {
    ClientConfig config = ClientConfig.read(file);
    int added = 0;
    for (var server : config.servers().entrySet()) {
      try {
        Draft draft = config.draft(server.getKey(), server.getValue(), allowRemote);
        save(draft, replace);
        Terminal.data(draft.name());
        added++;
      } catch (Refusal skipped) {
        Terminal.guide(
            Visible.escape(
                "Skipped %s. %s %s"
                    .formatted(
                        server.getKey(), skipped.problem().message(), skipped.problem().remedy())
                    .strip()));
      }
    }
    Terminal.guide(
        "Imported %d of %d servers. %s"
            .formatted(added, config.servers().size(), added == 0 ? "" : NEXT)
            .strip());
    return added == 0 ? 1 : 0;
  }

  @Command(description = "Start each server once, and show what it offers or why it fails.")
  void list(@Option(names = "--json") boolean json) throws IOException {
    DevicePolicy policy = policy();
    var checks =
        new ArrayList<>(
            UpstreamCheck.all(new DeviceSettings("this device", policy, home, List.of())));
    policy
        .mcpServers()
        .forEach(
            (name, server) -> {
              if (!server.enabled()) {
                checks.add(
                    new UpstreamCheck(
                        name,
                        false,
                        false,
                        "It is turned off.",
                        "Remove `enabled: false` in device.yaml to use it.",
                        List.of(),
                        List.of()));
              }
            });
    if (json) {
      Terminal.data(Json.tree(checks).toString());
    } else if (checks.isEmpty()) {
      Terminal.guide(
          "There is no upstream server. Add one with `fleetbridge upstream add NAME -- COMMAND`.");
    } else {
      checks.forEach(check -> Terminal.data(render(check)));
    }
  }

  @Command(description = "Remove a server.")
  void remove(@Parameters(paramLabel = "NAME") String name) throws IOException {
    Set<String> names = policy().mcpServers().keySet();
    if (!names.contains(name)) {
      throw new Refusal(
          ErrorCode.NOT_FOUND,
          "There is no upstream server " + Names.quote(name) + "." + Names.suggest(name, names),
          "`fleetbridge upstream list` shows them.");
    }
    ConfigFile.DEVICE.in(home).remove(List.of(Draft.SECTION, name));
    Terminal.guide("Removed " + name + ". Its secrets stay until `fleetbridge secret remove`.");
  }

  private void save(Draft draft, boolean replace) throws IOException {
    draft.check();
    if (!replace && policy().mcpServers().containsKey(draft.name())) {
      throw new Refusal(
          ErrorCode.ALREADY_EXISTS,
          "There is a server named " + draft.name() + " already.",
          "Choose another name, or pass --replace.");
    }
    draft.save(home);
    Set<String> stored = new StoredSecrets(home).all().keySet();
    Stream.of("envRefs", "headerRefs")
        .flatMap(section -> draft.keys().path(section).valueStream())
        .map(JsonNode::asText)
        .filter(secret -> !stored.contains(secret))
        .forEach(
            secret ->
                Terminal.guide(
                    "%s needs a secret: run `fleetbridge secret set %s`."
                        .formatted(draft.name(), secret)));
  }

  private DevicePolicy policy() {
    return ConfigFiles.load(home.deviceConfig(), DevicePolicy.class);
  }

  private static String render(UpstreamCheck check) {
    return Stream.concat(
            Stream.of(
                check.name() + ": " + check.summary(),
                check.remedy(),
                String.join(", ", check.tools())),
            check.warnings().stream())
        .filter(line -> !line.isEmpty())
        .collect(joining("\n  "));
  }
}
