package dev.fleetbridge.cli.nodes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.runtime.config.ConfigFiles;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that set a device's policy. */
public final class DeviceFlags {

  @Option(
      names = "--root",
      paramLabel = "DIR",
      description = "A folder that tools may read. Repeat it for more.")
  private List<Path> roots = new ArrayList<>();

  @Option(names = "--write", description = "Let tools change files in the roots.")
  private boolean write;

  @Option(names = "--commands", description = "Let tools run commands, in a sandboxed shell.")
  private boolean commands;

  @Option(names = "--no-sandbox", description = "Let commands do all that your OS user can.")
  private boolean noSandbox;

  public DeviceFlags() {}

  public boolean hasRoots() {
    return !roots.isEmpty();
  }

  public boolean isEmpty() {
    return roots.isEmpty() && !write && !commands && !noSandbox;
  }

  /** These flags as arguments that mean the same from any folder. */
  List<String> words() {
    return Stream.concat(
            roots.stream().flatMap(root -> Stream.of("--root", root.toAbsolutePath().toString())),
            Stream.of(
                    write ? "--write" : "",
                    commands ? "--commands" : "",
                    noSandbox ? "--no-sandbox" : "")
                .filter(word -> !word.isEmpty()))
        .toList();
  }

  /** No flags, if device.yaml says the same: they would only hold back later changes to it. */
  DeviceFlags beyond(Settings<DevicePolicy> applied) {
    return applied.isBeyondFile() ? this : new DeviceFlags();
  }

  /** device.yaml, widened for this run by the flags. */
  Settings<DevicePolicy> settings(Home home) {
    return settings(home, null);
  }

  Settings<DevicePolicy> settings(Home home, @Nullable String proxy) {
    boolean isFirstRun = Files.notExists(home.deviceConfig());
    return Settings.load(
        home.deviceConfig(),
        DevicePolicy.class,
        Settings.DEVICE_TITLE,
        keys -> {
          apply(keys, roots.isEmpty() && isFirstRun ? currentFolder() : roots);
          if (proxy != null) {
            ConfigFiles.section(keys, "gateway").put("proxy", proxy);
          }
        });
  }

  /** The limits and deny rules of device.yaml, but only the access that the flags give. */
  public DevicePolicy policyOfFlagsAlone(Home home) {
    return Settings.load(
            home.deviceConfig(),
            DevicePolicy.class,
            Settings.DEVICE_TITLE,
            keys -> {
              keys.remove(List.of("processes", "mcpServers", "desktop", "media", "browser"));
              ConfigFiles.section(keys, "commands")
                  .remove(List.of("mode", "sandbox", "readable", "unix_sockets", "keep_env"));
              if (keys.at("/commands/network").asText().equalsIgnoreCase("allow")) {
                ConfigFiles.section(keys, "commands").remove("network");
              }
              apply(keys, roots);
            })
        .value();
  }

  private void apply(ObjectNode keys, List<Path> chosenRoots) {
    ObjectNode filesystem = ConfigFiles.section(keys, "filesystem");
    if (!chosenRoots.isEmpty()) {
      filesystem.set(
          "roots",
          Json.tree(
              chosenRoots.stream()
                  .map(root -> root.toAbsolutePath().normalize().toString())
                  .distinct()
                  .toList()));
      filesystem.remove("writable_roots");
    }
    if (write) {
      var all = new LinkedHashSet<JsonNode>();
      filesystem.path("roots").forEach(all::add);
      filesystem.path("writable_roots").forEach(all::add);
      filesystem.putArray("writable_roots").addAll(all);
    }
    if (commands) {
      ConfigFiles.section(keys, "commands").put("mode", "unrestricted");
    }
    if (noSandbox) {
      ConfigFiles.section(keys, "commands").put("sandbox", false);
    }
  }

  /** Nobody means to share their whole home folder or disk just by starting there. */
  private static List<Path> currentFolder() {
    Path here = Path.of("").toAbsolutePath();
    try {
      Path user = Home.ofUser();
      return here.getParent() == null
              || (Files.exists(user) && user.toRealPath().startsWith(here.toRealPath()))
          ? List.of()
          : List.of(here);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
