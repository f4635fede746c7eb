package dev.fleetbridge.cli.trash;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.Disk;
import dev.fleetbridge.device.files.journal.Journal;
import dev.fleetbridge.device.files.trash.Trash;
import dev.fleetbridge.device.files.trash.TrashItem;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.files.ListDeleted;
import dev.fleetbridge.runtime.config.ConfigFiles;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "List or purge this machine's trash and undo journal.")
public final class TrashCommand {
  private static final String ROOT_HELP =
      "A root that device.yaml does not list as writable. Repeat it for more.";

  private final Home home = Home.fromEnvironment();
  private final InstantSource clock = InstantSource.system();

  /** What {@code list --json} prints. */
  record Listed(List<ListDeleted.Item> items, int changes, long journalBytes) {}

  public TrashCommand() {}

  @Command(description = "List the deleted items, and the size of the undo journal.")
  int list(
      @Option(names = "--root", paramLabel = "DIR", description = ROOT_HELP)
          @Nullable List<Path> roots,
      @Option(names = "--json", description = "Print JSON.") boolean json)
      throws IOException {
    DeviceSettings settings = settings(roots);
    var trash = new Trash(settings, new Roots(settings, Disk.best()), clock);
    List<ListDeleted.Item> items = trash.items().stream().map(trash::describe).toList();
    int changes = 0;
    long bytes = 0;
    for (Journal journal : journals(settings)) {
      journal.sweep();
      changes += journal.count();
      bytes += journal.bytes();
    }
    if (json) {
      Terminal.data(Json.text(new Listed(items, changes, bytes)));
    } else {
      items.forEach(item -> Terminal.data(item.render()));
      Terminal.guide(
          "Items in the trash: %d. Changes that can be undone: %d, in %d bytes."
              .formatted(items.size(), changes, bytes));
    }
    return 0;
  }

  @Command(description = "Remove deleted items for good.")
  int purge(
      @Parameters(paramLabel = "ID", arity = "0..*", description = "Items, as list shows them.")
          @Nullable List<String> ids,
      @Option(names = "--all", description = "Every item.") boolean all,
      @Option(
              names = "--journal",
              description = "The undo journal: no past change can be undone after it.")
          boolean journal,
      @Option(names = "--root", paramLabel = "DIR", description = ROOT_HELP)
          @Nullable List<Path> roots)
      throws IOException {
    if (ids == null && !all && !journal) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "Nothing was named, so nothing was purged.",
          "Give ids from `fleetbridge trash list`, --all or --journal.");
    }
    DeviceSettings settings = settings(roots);
    var trash = new Trash(settings, new Roots(settings, Disk.best()), clock);
    var chosen = new LinkedHashSet<TrashItem>(all ? trash.items() : List.of());
    for (String id : ids == null ? List.<String>of() : ids) {
      chosen.add(trash.find(id));
    }
    for (TrashItem item : chosen) {
      trash.purge(item);
    }
    int changes = 0;
    for (Journal each : journal ? journals(settings) : List.<Journal>of()) {
      changes += each.purge();
    }
    Terminal.guide("Items purged: %d. Changes forgotten: %d.".formatted(chosen.size(), changes));
    return 0;
  }

  /** The owner may empty the trash of any root, also one that is read-only to tools by now. */
  private DeviceSettings settings(@Nullable List<Path> moreRoots) throws IOException {
    ObjectNode keys = ConfigFiles.parse(home.deviceConfig());
    DevicePolicy saved = ConfigFiles.bind(home.deviceConfig(), keys, DevicePolicy.class);
    var roots = new LinkedHashSet<>(saved.filesystem().allRoots());
    for (Home each : homes()) {
      roots.addAll(Trash.rootsKnownTo(each));
    }
    Stream.ofNullable(moreRoots)
        .flatMap(List::stream)
        .forEach(root -> roots.add(root.toAbsolutePath().toString()));
    ObjectNode filesystem = (ObjectNode) Json.tree(saved.filesystem());
    keys.set("filesystem", filesystem.set("writable_roots", Json.tree(roots)));
    return new DeviceSettings(
        "local", ConfigFiles.bind(home.deviceConfig(), keys, DevicePolicy.class), home, List.of());
  }

  private List<Journal> journals(DeviceSettings settings) throws IOException {
    return homes().stream()
        .map(each -> new Journal(each, settings.policy().filesystem().journal(), clock))
        .toList();
  }

  /** Each {@code stdio --root} has a home of its own inside this one. */
  private List<Home> homes() throws IOException {
    Path nested = home.folder().resolve("stdio");
    try (Stream<Path> folders = Files.isDirectory(nested) ? Files.list(nested) : Stream.empty()) {
      return Stream.concat(Stream.of(home), folders.map(folder -> home.nested(folder.toString())))
          .toList();
    }
  }
}
