package dev.fleetbridge.device.confinement;

import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.disk.Disk;
import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.DiskException.Reason;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.device.disk.Stat;
import dev.fleetbridge.policy.files.PathRules;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The boundary of a device. A path is first resolved and judged by name, then opened from a handle
 * on its root with every link refused, so whatever is opened is what was judged.
 *
 * <p>A root is opened for each call and not held, so its drive can be ejected and come back.
 */
public final class Roots {

  private final Disk disk;
  private final RootSet roots;
  private final Locator locator;
  private final ApprovedChanges approved = new ApprovedChanges();

  /** The roots that calls use. They resolve no caller's path without its {@link Bounds}. */
  public static Roots open(DeviceSettings settings) {
    return new Roots(settings, Disk.best(), true);
  }

  /** The roots as the owner's own commands use them. */
  public Roots(DeviceSettings settings, Disk disk) {
    this(settings, disk, false);
  }

  private Roots(DeviceSettings settings, Disk disk, boolean needsBounds) {
    this.disk = disk;
    roots = new RootSet(settings);
    locator = new Locator(roots, disk, needsBounds);
  }

  /** The roots that exist now. The first configured one is where relative paths start. */
  public List<Root> all() {
    return roots.all();
  }

  /** What the current call may reach: the roots, cut down to its workspace if it has one. */
  public List<Root> reachable() {
    return locator.reachable();
  }

  /** The configured roots that cannot be served now. */
  public List<Root> missing() {
    return roots.missing();
  }

  /** Whether this entry of a visible folder is hidden. Cheap enough for every entry of a walk. */
  public boolean hides(Path folder, String name) {
    return roots.hides(folder, name);
  }

  public PathRules rules() {
    return roots.rules();
  }

  public ApprovedChanges approved() {
    return approved;
  }

  /** Where a caller's path leads, with every link followed. */
  public Place locate(String path) {
    return locator.locate(locator.absolute(path), true);
  }

  /** The same, except that a link at the end is itself the place. */
  public Place locateEntry(String path) {
    return locator.locate(locator.absolute(path), false);
  }

  /**
   * The place of a real path that the device recorded itself. It may lie in the trash. No link is
   * followed, so if the path now holds one, opening it fails.
   */
  public Place recorded(Path path) {
    return locator.recorded(path);
  }

  /** A caller's path as it reads when relative paths start at this folder. */
  public static String from(Place folder, String path) {
    return folder.path().resolve(Spelling.parse(path)).toString();
  }

  /** What is at a place, or null if nothing is. */
  public @Nullable Stat stat(Place place) throws DiskException {
    try (Folder folder = open(place.isRoot() ? place : place.parent())) {
      return place.isRoot() ? folder.stat() : folder.stat(place.name());
    } catch (DiskException e) {
      if (e.reason() == Reason.MISSING) {
        return null;
      }
      throw e;
    }
  }

  /** What is at a place that must exist. */
  public Stat existing(Place place) {
    try {
      Stat stat = stat(place);
      if (stat == null) {
        throw new Refusal(NearNames.notFound(this, place));
      }
      return stat;
    } catch (DiskException e) {
      throw refusal(e, place);
    }
  }

  /** Opens the folder that a caller named, or refuses. */
  public Folder openFolder(String path) {
    return openFolder(locate(path));
  }

  public Folder openFolder(Place place) {
    try {
      return open(place);
    } catch (DiskException e) {
      throw refusal(e, place);
    }
  }

  /** Opens the regular file that a caller named for reading, or refuses. */
  public OpenFile openFile(String path) {
    Path given = locator.absolute(path);
    OpenFile direct = disk == Disk.LINUX ? openWithoutLinks(given) : null;
    return direct != null ? direct : openFile(locator.locate(given, true));
  }

  public OpenFile openFile(Place place) {
    try {
      return read(place);
    } catch (DiskException e) {
      throw refusal(e, place);
    }
  }

  /** Opens the folder at a place, leaving a failure to the caller. */
  public Folder open(Place place) throws DiskException {
    if (place.isRoot()) {
      return disk.open(place.path());
    }
    try (Folder root = disk.open(place.root().path())) {
      return root.folder(place.relative());
    }
  }

  public boolean isWritable(Place place) {
    return place.root().writable()
        && roots.installation().stream().noneMatch(place.path()::startsWith);
  }

  /** Refuses a change at this place, or below it, that no approval could allow. */
  public Place writable(Place place) {
    if (!place.root().writable()) {
      throw new Refusal(
          ErrorCode.READ_ONLY,
          place.path() + " is in a read-only root.",
          "Its owner can add the folder to filesystem.writable_roots in device.yaml.");
    }
    if (!isWritable(place)) {
      throw new Refusal(
          ErrorCode.PATH_DENIED,
          place.path() + " is part of the running Fleetbridge, which no tool may change.",
          "Its owner can change it by hand.");
    }
    return place;
  }

  /** Refuses to move or delete a place that is, or holds, a root or the running program. */
  public Place removable(Place place) {
    Stream.of(
            roots.configured().stream().map(Root::path),
            locator.workspace().stream(),
            roots.installation().stream())
        .flatMap(paths -> paths)
        .filter(fixed -> fixed.startsWith(place.path()))
        .findFirst()
        .ifPresent(
            fixed -> {
              throw new Refusal(
                  ErrorCode.PATH_DENIED,
                  fixed
                      + " is a root or the running Fleetbridge, so it cannot be moved or deleted.",
                  "Name something else.");
            });
    return writable(place);
  }

  /** Most paths hold no link, and the kernel says so in the same call that opens them. */
  private @Nullable OpenFile openWithoutLinks(Path given) {
    Place place = locator.asSpelt(given);
    try {
      return place == null ? null : read(place);
    } catch (DiskException explainedByTheFullWalk) {
      return null;
    }
  }

  private OpenFile read(Place place) throws DiskException {
    try (Folder root = disk.open(place.root().path())) {
      return root.file(place.relative());
    }
  }

  private Refusal refusal(DiskException failure, Place place) {
    return new Refusal(
        failure.reason() == Reason.MISSING ? NearNames.notFound(this, place) : failure.problem());
  }
}
