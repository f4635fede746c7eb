package dev.fleetbridge.device.sandbox;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.confinement.Links;
import dev.fleetbridge.device.confinement.Root;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.Kind;
import dev.fleetbridge.device.disk.NameBytes;
import dev.fleetbridge.device.inventory.GuardedPaths;
import dev.fleetbridge.device.sandbox.spawn.SearchPath;
import dev.fleetbridge.policy.commands.CommandPolicy;
import dev.fleetbridge.policy.files.PathRules;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/** Works out a command's {@link Layout} from the policy and from what is in the roots now. */
final class Layouts {

  private final DeviceSettings settings;
  private final Roots roots;
  private final Path userHome;
  private final ReadableFolders readable;

  Layouts(DeviceSettings settings, Roots roots, SearchPath path, Path userHome) throws IOException {
    this.settings = settings;
    this.roots = roots;
    this.userHome = userHome;
    CommandPolicy policy = settings.policy().commands();
    var wanted = new ArrayList<>(configuredFolders(policy, userHome));
    Stream.concat(policy.allowlist().stream(), Stream.ofNullable(policy.shell()))
        .map(Path::of)
        .filter(Path::isAbsolute)
        .forEach(wanted::add);
    if (policy.pathToolchains()) {
      wanted.addAll(Toolchains.behind(path.folders(), userHome));
    }
    readable = ReadableFolders.of(wanted, roots);
  }

  private static List<Path> configuredFolders(CommandPolicy policy, Path userHome) {
    return policy.readable().stream().map(text -> Home.expand(text, userHome).normalize()).toList();
  }

  /** One that shares no root, for trying a backend out. */
  Layout trial() throws IOException {
    return layout(new Grants(false, false, false, List.of()), List.of(), List.of());
  }

  Layout of(Grants grants, GuardedPaths guarded) throws IOException {
    Layout open = layout(grants, List.of(), List.of());
    Set<Path> hidden = hidden(guarded, open);
    hideOtherFolders(hidden, open);
    Set<Path> readOnly = readOnly(guarded, grants, open);
    readOnly.removeIf(path -> !open.isInWritableRoot(path));
    for (Path closed :
        Stream.concat(hidden.stream(), readOnly.stream())
            .flatMap(
                path -> folderAboveOddName(path, open).or(() -> closedFolderAbove(path)).stream())
            .sorted(Comparator.reverseOrder())
            .toList()) {
      hidden.removeIf(path -> path.startsWith(closed));
      hidden.add(closed);
    }
    readOnly.removeIf(path -> liesInHidden(path, hidden, open));
    return layout(grants, hidden, readOnly);
  }

  /** The rest of the roots is not mounted for a workspace, unless a readable folder holds it. */
  private void hideOtherFolders(Set<Path> hidden, Layout open) {
    hidden.removeIf(
        path ->
            !open.isInRoot(path)
                && open.roots().stream().noneMatch(root -> root.path().startsWith(path)));
    roots.all().stream()
        .map(Root::path)
        .filter(root -> !open.isInRoot(root) && open.readable().stream().anyMatch(root::startsWith))
        .forEach(hidden::add);
  }

  /** A link cannot be covered, so what it leads to is. */
  private static Set<Path> hidden(GuardedPaths guarded, Layout open) {
    var hidden = new LinkedHashSet<>(guarded.unreadable());
    for (GuardedPaths.Item item : guarded.hidden()) {
      if (item.kind() == Kind.SYMLINK) {
        realPath(item.path())
            .filter(target -> open.isInRoot(requireNonNullElse(target.getParent(), target)))
            .ifPresent(hidden::add);
      } else if (!String.valueOf(item.path().getFileName()).startsWith(PathRules.TEMPORARY)) {
        hidden.add(item.path());
      }
    }
    hidden.remove(Path.of("/proc"));
    return hidden;
  }

  private Set<Path> readOnly(GuardedPaths guarded, Grants grants, Layout open) {
    var readOnly = new LinkedHashSet<Path>();
    guarded.hidden().stream()
        .filter(item -> item.kind() == Kind.SYMLINK)
        .forEach(link -> readOnly.add(link.path()));
    for (GuardedPaths.Item item :
        grants.protectedFiles() ? List.<GuardedPaths.Item>of() : guarded.runLater()) {
      readOnly.add(item.path());
      if (item.kind() == Kind.SYMLINK) {
        readOnly.addAll(wayBehind(item.path()));
      }
    }
    settings.installation().forEach(folder -> realPath(folder).ifPresent(readOnly::add));
    // A root inside such a folder is mounted after it, and must not open it up again.
    readOnly.addAll(
        open.roots().stream()
            .map(Root::path)
            .filter(root -> readOnly.stream().anyMatch(root::startsWith))
            .toList());
    return readOnly;
  }

  /** What a link leads to, and each link or missing step by which a command could turn it aside. */
  private static List<Path> wayBehind(Path link) {
    var steps = new ArrayList<Path>();
    Consumer<Path> note =
        step -> {
          if (!Files.isDirectory(step, LinkOption.NOFOLLOW_LINKS)) {
            steps.add(step);
          }
        };
    try {
      steps.add(Links.resolve(link, true, false, note));
    } catch (Refusal loop) {
      // Its links have been noted.
    }
    return steps;
  }

  /** No mount can be named after such a path, so the nearest folder that can is hidden whole. */
  private static Optional<Path> folderAboveOddName(Path path, Layout open) {
    Matcher odd = NameBytes.ODD_BYTE.matcher(path.toString());
    if (!odd.find()) {
      return Optional.empty();
    }
    Path folder = Path.of(path.toString().substring(0, odd.end())).getParent();
    if (folder == null || open.roots().stream().anyMatch(root -> root.path().equals(folder))) {
      throw Backend.unavailable(
          odd.replaceAll(each -> "\\\\x%02x".formatted(each.group().codePointAt(0) & 0xff))
              + " must be hidden or protected, and a name in that path is not UTF-8.",
          "The owner can rename it, or move it into a subfolder.");
    }
    return Optional.of(folder);
  }

  /** Nothing in such a folder can be looked at now, but a command could open it up. */
  private static Optional<Path> closedFolderAbove(Path path) {
    return Stream.iterate(path, Objects::nonNull, Path::getParent)
        .filter(step -> Files.exists(step, LinkOption.NOFOLLOW_LINKS))
        .findFirst()
        .filter(reached -> !reached.equals(path) && !Files.isExecutable(reached));
  }

  /** Mounting it read-only would bring it back into view. */
  private static boolean liesInHidden(Path path, Set<Path> hidden, Layout open) {
    return Stream.iterate(path, Objects::nonNull, Path::getParent)
        .takeWhile(step -> open.roots().stream().noneMatch(root -> root.path().equals(step)))
        .anyMatch(hidden::contains);
  }

  private Layout layout(Grants grants, Collection<Path> hidden, Collection<Path> readOnly)
      throws IOException {
    List<Root> shared = grants.roots();
    Home state = settings.home();
    Path home = CommandHome.ensure(state, userHome);
    List<Path> visible =
        Stream.concat(readable.folders().stream(), shared.stream().map(Root::path)).toList();
    Stream<Path> ownState =
        Stream.of(state.outermost(), state.deviceConfig(), state.gatewayConfig())
            .flatMap(path -> realPath(path).stream())
            .filter(path -> visible.stream().anyMatch(path::startsWith));
    List<Path> allHidden =
        Stream.of(readable.secrets(), ReadableFolders.outermost(ownState.toList()), hidden)
            .flatMap(Collection::stream)
            .distinct()
            .toList();
    Path stateFolder = state.outermost().toRealPath();
    return new Layout(
        readable.folders().stream().filter(folder -> !folder.startsWith(stateFolder)).toList(),
        readable.links(),
        shared,
        allHidden,
        List.copyOf(readOnly),
        home,
        !grants.protectedFiles(),
        grants.network(),
        settings.policy().commands().unixSockets());
  }

  static Optional<Path> realPath(Path path) {
    try {
      return Optional.of(path.toRealPath());
    } catch (IOException leadsNowhere) {
      return Optional.empty();
    }
  }
}
