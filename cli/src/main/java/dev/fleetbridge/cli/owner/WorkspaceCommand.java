package dev.fleetbridge.cli.owner;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.cli.GatewayClient;
import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.gateway.Gateway;
import dev.fleetbridge.gateway.GatewayConfig;
import dev.fleetbridge.gateway.owner.OwnerRequest;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.ConfigFiles;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Name folders on devices as workspaces, to which a chat's calls are confined.")
public final class WorkspaceCommand {
  public WorkspaceCommand() {}

  @Command(description = "Add a workspace, or set an existing one's extra roots and profile.")
  int add(
      @Parameters(index = "0", paramLabel = "ID") String id,
      @Parameters(
              index = "1",
              paramLabel = "DIR",
              defaultValue = ".",
              description = "Default: the current folder.")
          String folder,
      @Option(names = "--device", paramLabel = "NAME", description = "Default: this machine.")
          @Nullable String device,
      @Option(
              names = "--extra-root",
              paramLabel = "DIR",
              description = "Another folder that its calls may reach.")
          @Nullable List<String> extraRoots,
      @Option(
              names = "--profile",
              paramLabel = "NAME",
              defaultValue = "full",
              description = "strict or balanced narrows the device's profile.")
          String profile)
      throws Exception {
    String here =
        ConfigFiles.load(Home.fromEnvironment().gatewayConfig(), GatewayConfig.class)
            .hostedDevice();
    boolean isHere = device == null || device.equals(Device.LOCAL) || device.equals(here);
    var folders = new ArrayList<>(List.of(folder));
    folders.addAll(requireNonNullElse(extraRoots, List.of()));
    if (isHere) {
      folders.replaceAll(WorkspaceCommand::realFolder);
    }
    return ask(
        new OwnerRequest.AddWorkspace(
            id,
            isHere ? here : requireNonNull(device),
            folders,
            Names.choose(Profile.class, profile, "profile")));
  }

  @Command(description = "List the workspaces.")
  int list(@Option(names = "--json", description = "Print JSON.") boolean json) throws Exception {
    return Terminal.show(GatewayClient.asOwner(new OwnerRequest.ListWorkspaces(), json));
  }

  @Command(description = "Show where a workspace is served. Exits 1 if it takes no calls.")
  int status(
      @Parameters(paramLabel = "ID") String id,
      @Option(names = "--json", description = "Print JSON.") boolean json)
      throws Exception {
    return Terminal.show(GatewayClient.asOwner(new OwnerRequest.ShowWorkspace(id), json));
  }

  @Command(description = "Serve a stopped workspace again.")
  int start(@Parameters(paramLabel = "ID") String id) throws Exception {
    return ask(new OwnerRequest.SwitchWorkspace(id, true));
  }

  @Command(description = "Refuse a workspace's calls, and keep its state.")
  int stop(@Parameters(paramLabel = "ID") String id) throws Exception {
    return ask(new OwnerRequest.SwitchWorkspace(id, false));
  }

  @Command(description = "Remove a workspace. Its files and the project's memory stay.")
  int remove(
      @Parameters(paramLabel = "ID") String id,
      @Option(
              names = "--purge",
              description = "Also delete its notes, decisions, plan and checkpoint.")
          boolean purge)
      throws Exception {
    return ask(new OwnerRequest.RemoveWorkspace(id, purge));
  }

  /** Makes the git repository around the current folder a workspace, as far as it is shared. */
  public static void registerRepository(Gateway gateway, String device, List<String> roots)
      throws IOException {
    Path here = Path.of("").toRealPath();
    List<Path> upward = Stream.iterate(here, Objects::nonNull, Path::getParent).toList();
    Optional<Path> top =
        upward.stream().filter(folder -> Files.exists(folder.resolve(".git"))).findFirst();
    Optional<Path> shared =
        upward.reversed().stream()
            .filter(
                folder ->
                    top.isPresent()
                        && folder.startsWith(top.get())
                        && roots.stream().anyMatch(folder::startsWith))
            .findFirst();
    if (shared.isPresent()) {
      var request =
          new OwnerRequest.AddWorkspace(
              null, device, List.of(shared.get().toString()), Profile.FULL);
      Terminal.guide(gateway.register(request));
    }
  }

  private static int ask(OwnerRequest request) throws IOException, GeneralSecurityException {
    return Terminal.show(GatewayClient.asOwner(request, false));
  }

  private static String realFolder(String given) {
    Path folder = Path.of(given);
    if (!Files.isDirectory(folder)) {
      throw new Refusal(
          ErrorCode.NOT_A_DIRECTORY,
          folder.toAbsolutePath() + " is not a folder on this machine.",
          "Correct the path, or name its machine with --device.");
    }
    try {
      return folder.toRealPath().toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
