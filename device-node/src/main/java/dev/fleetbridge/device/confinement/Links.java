package dev.fleetbridge.device.confinement;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Works out where a path leads. This goes by name and can be raced, so its answer is only a
 * proposal: the open that follows accepts no link at all.
 */
public final class Links {
  private static final int MAX_LINKS = 40;

  private Links() {}

  /**
   * The path without links, dots or missing steps that were gone back over.
   *
   * @param step sees each path on the way, and may refuse it
   * @param respell whether the file system has other spellings of a name, such as short names
   */
  public static Path resolve(
      Path absolute, boolean followLast, boolean respell, Consumer<Path> step) {
    Path reached = requireNonNull(absolute.getRoot());
    var rest = new ArrayDeque<Path>();
    absolute.forEach(rest::add);
    int followed = 0;
    while (!rest.isEmpty()) {
      Path next = reached.resolve(rest.removeFirst()).normalize();
      step.accept(next);
      Path target = followLast || !rest.isEmpty() ? targetOf(next) : null;
      if (target == null) {
        reached = respell ? respelled(next) : next;
        continue;
      }
      if (++followed > MAX_LINKS) {
        throw new Refusal(
            ErrorCode.PATH_DENIED,
            absolute + " leads through a loop of links, or more than " + MAX_LINKS + " of them.",
            "Name the file itself.");
      }
      for (int i = target.getNameCount() - 1; i >= 0; i--) {
        rest.addFirst(target.getName(i));
      }
      reached = requireNonNullElse(target.getRoot(), reached);
    }
    return reached;
  }

  private static @Nullable Path targetOf(Path path) {
    try {
      return Files.isSymbolicLink(path) ? Files.readSymbolicLink(path) : null;
    } catch (IOException replacedMeanwhile) {
      return null;
    }
  }

  private static Path respelled(Path path) {
    try {
      return Files.isSymbolicLink(path) ? path : path.toRealPath();
    } catch (IOException missing) {
      return path;
    }
  }
}
