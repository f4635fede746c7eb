package dev.fleetbridge.device.sandbox;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.sandbox.broker.Rules;
import dev.fleetbridge.policy.files.PathRules;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** A layout and the rules for names, as the broker asks about them. */
final class LayoutRules implements Rules {
  private final Layout layout;
  private final Roots roots;
  private final BiPredicate<Path, Use> reach;
  private final Set<Path> tops = new HashSet<>();
  private final Set<Path> hidden;
  private final Set<Path> readOnly;
  private final Set<Path> pinned;

  LayoutRules(Layout layout, Roots roots, BiPredicate<Path, Use> reach) {
    this.layout = layout;
    this.roots = roots;
    this.reach = reach;
    layout.roots().forEach(root -> tops.add(root.path()));
    hidden = Set.copyOf(layout.hidden());
    readOnly = Set.copyOf(layout.readOnly());
    pinned = Set.copyOf(layout.pinned());
  }

  @Override
  public boolean reaches(Path path, Use use) {
    return reach.test(path, use);
  }

  @Override
  public boolean hides(Path path) {
    if (!isInRoot(path)) {
      return false;
    }
    for (Path step = path; !tops.contains(step); step = requireNonNull(step.getParent())) {
      if (hidden.contains(step)
          || roots.hides(requireNonNull(step.getParent()), String.valueOf(step.getFileName()))) {
        return true;
      }
    }
    return false;
  }

  @Override
  public boolean protects(Path path, boolean isFolder) {
    return isInRoot(path)
        && ((layout.guardsProtected() && PathRules.protects(path, isFolder))
            || Stream.iterate(path, Objects::nonNull, Path::getParent)
                .anyMatch(readOnly::contains));
  }

  @Override
  public boolean pins(Path path) {
    return pinned.contains(path);
  }

  @Override
  public boolean dependOn(Path folder) {
    return isInRoot(folder) && roots.rules().dependOn(folder);
  }

  @Override
  public boolean isInRoot(Path path) {
    return layout.isInRoot(path);
  }
}
