package dev.fleetbridge.device.confinement;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.policy.files.FilesystemPolicy;
import dev.fleetbridge.policy.files.PathRules;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What device.yaml shares, and what stays hidden or unchanged inside it. It goes by name alone. */
final class RootSet {
  /** The node's own memory and environment, if a root is ever as wide as {@code /}. */
  private static final Path PROCESSES = Path.of("/proc");

  private final PathRules rules;
  private final List<Root> configured;
  private final List<Path> unreachable;
  private final List<String> unreachableNames;
  private final List<Path> installation;

  RootSet(DeviceSettings settings) {
    FilesystemPolicy policy = settings.policy().filesystem();
    rules = new PathRules(policy);
    List<Path> writable = policy.writableRoots().stream().map(RootSet::configuredPath).toList();
    configured =
        policy.allRoots().stream()
            .map(RootSet::configuredPath)
            .distinct()
            .map(path -> new Root(path, writable.stream().anyMatch(path::startsWith)))
            .toList();
    Path home = settings.home().outermost();
    unreachable =
        Stream.of(
                real(home, true),
                real(home, false),
                real(settings.home().deviceConfig(), true),
                real(settings.home().gatewayConfig(), true),
                PROCESSES)
            .distinct()
            .toList();
    unreachableNames = unreachable.stream().map(path -> "" + path.getFileName()).toList();
    installation = settings.installation().stream().map(path -> real(path, true)).toList();
  }

  /** Present or not. The first is where relative paths start. */
  List<Root> configured() {
    return configured;
  }

  /** The folders of the running program. */
  List<Path> installation() {
    return installation;
  }

  PathRules rules() {
    return rules;
  }

  List<Root> all() {
    return configured.stream().filter(this::isPresent).toList();
  }

  List<Root> missing() {
    return configured.stream().filter(root -> !isPresent(root)).toList();
  }

  boolean hides(Path folder, String name) {
    if (rules.hides(folder, name)) {
      return true;
    }
    for (String special : unreachableNames) {
      if (special.equalsIgnoreCase(name)) {
        return isUnreachable(folder.resolve(name));
      }
    }
    return false;
  }

  boolean isHidden(Path path, Root root) {
    Path at = path;
    for (int depth = path.getNameCount() - root.path().getNameCount(); depth > 0; depth--) {
      Path folder = requireNonNull(at.getParent());
      if (hides(folder, String.valueOf(at.getFileName()))) {
        return true;
      }
      at = folder;
    }
    return isUnreachable(root.path());
  }

  @Nullable Root rootOf(Path path) {
    Root innermost = null;
    for (Root root : configured) {
      if (path.startsWith(root.path())
          && (innermost == null || root.path().startsWith(innermost.path()))) {
        innermost = root;
      }
    }
    return innermost;
  }

  private boolean isUnreachable(Path path) {
    for (Path special : unreachable) {
      if (path.startsWith(special) || path.toString().equalsIgnoreCase(special.toString())) {
        return true;
      }
    }
    return false;
  }

  private boolean isPresent(Root root) {
    return Files.isDirectory(root.path(), LinkOption.NOFOLLOW_LINKS) && !isUnreachable(root.path());
  }

  private static Path configuredPath(String text) {
    return real(Spelling.parse(text), true);
  }

  private static Path real(Path path, boolean followLast) {
    return Links.resolve(path.toAbsolutePath(), followLast, true, _ -> {});
  }
}
