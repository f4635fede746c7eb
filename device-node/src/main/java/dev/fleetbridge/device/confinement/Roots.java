package dev.fleetbridge.device.confinement;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.disk.Disk;
import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.DiskException.Reason;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.device.disk.Stat;
import dev.fleetbridge.policy.files.FilesystemPolicy;
import dev.fleetbridge.policy.files.PathRules;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import java.nio.file.Files;
import java.nio.file.LinkOption;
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
  /** The node's own memory and environment, if a root is ever as wide as {@code /}. */
  private static final Path PROCESSES = Path.of("/proc");

  private final Disk disk;
  private final boolean needsBounds;
  private final PathRules rules;
  private final List<Root> configured;
  private final List<Path> unreachable;
  private final List<String> unreachableNames;
  private final List<Path> installation;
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
    this.needsBounds = needsBounds;
    FilesystemPolicy policy = settings.policy().filesystem();
    this.disk = disk;
    rules = new PathRules(policy);
    List<Path> writable = policy.writableRoots().stream().map(Roots::configuredPath).toList();
    configured =
        Stream.concat(policy.roots().stream().map(Roots::configuredPath), writable.stream())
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

  /** The roots that exist now. The first configured one is where relative paths start. */
  public List<Root> all() {
    return configured.stream().filter(this::isPresent).toList();
  }

  /** What the current call may reach: the roots, cut down to its workspace if it has one. */
  public List<Root> reachable() {
    requireBounds();
    List<Path> workspace = workspace();
    return workspace.isEmpty()
        ? all()
        : Stream.concat(workspace.stream(), all().stream().map(Root::path).filter(this::isInBounds))
            .distinct()
            .flatMap(
                path ->
                    Stream.ofNullable(rootOf(path)).map(root -> new Root(path, root.writable())))
            .toList();
  }

  /** The configured roots that cannot be served now. */
  public List<Root> missing() {
    return configured.stream().filter(root -> !isPresent(root)).toList();
  }

  public PathRules rules() {
    return rules;
  }

  public ApprovedChanges approved() {
    return approved;
  }

  /** Whether this entry of a visible folder is hidden. Cheap enough for every entry of a walk. */
  public boolean hides(Path folder, String name) {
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

  /** Where a caller's path leads, with every link followed. */
  public Place locate(String path) {
    return locate(absolute(path), true);
  }

  /** The same, except that a link at the end is itself the place. */
  public Place locateEntry(String path) {
    return locate(absolute(path), false);
  }

  /**
   * The place of a real path that the device recorded itself. It may lie in the trash. No link is
   * followed, so if the path now holds one, opening it fails.
   */
  public Place recorded(Path path) {
    Root root = rootOf(path);
    if (root == null || !path.equals(path.normalize())) {
      throw outside(path);
    }
    var place = new Place(path, root, path);
    if (!place.isInTrash() && isHidden(path, root)) {
      throw hidden(path);
    }
    if (!place.isInTrash() && !place.isRoot() && !isInBounds(path)) {
      throw outside(path);
    }
    return place;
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
    Path given = absolute(path);
    OpenFile direct = disk == Disk.LINUX ? openWithoutLinks(given) : null;
    return direct != null ? direct : openFile(locate(given, true));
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
    return place.root().writable() && installation.stream().noneMatch(place.path()::startsWith);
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
    Stream.of(configured.stream().map(Root::path), workspace().stream(), installation.stream())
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
    Root root = rootOf(given);
    if (root == null
        || !isInBounds(given)
        || !given.equals(given.normalize())
        || isHidden(given, root)) {
      return null;
    }
    try {
      return read(new Place(given, root, given));
    } catch (DiskException explainedByTheFullWalk) {
      return null;
    }
  }

  private OpenFile read(Place place) throws DiskException {
    try (Folder root = disk.open(place.root().path())) {
      return root.file(place.relative());
    }
  }

  private Place locate(Path given, boolean followLast) {
    Path reached =
        Links.resolve(given, followLast, disk == Disk.PORTABLE, step -> refuseHidden(step, given));
    Root root = rootOf(reached);
    if (root == null || !isInBounds(reached)) {
      throw outside(given);
    }
    if (isHidden(reached, root)) {
      throw hidden(given);
    }
    return new Place(reached, root, given.normalize());
  }

  /** A hidden name may not be passed through, unless it is on the way to a root. */
  private void refuseHidden(Path step, Path given) {
    Path folder = step.getParent();
    if (folder != null
        && hides(folder, String.valueOf(step.getFileName()))
        && rootOf(step) != null
        && configured.stream().noneMatch(root -> root.path().startsWith(step))) {
      throw hidden(given);
    }
  }

  private boolean isHidden(Path path, Root root) {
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

  private boolean isUnreachable(Path path) {
    for (Path special : unreachable) {
      if (path.startsWith(special) || path.toString().equalsIgnoreCase(special.toString())) {
        return true;
      }
    }
    return false;
  }

  private @Nullable Root rootOf(Path path) {
    Root innermost = null;
    for (Root root : configured) {
      if (path.startsWith(root.path())
          && (innermost == null || root.path().startsWith(innermost.path()))) {
        innermost = root;
      }
    }
    return innermost;
  }

  private boolean isPresent(Root root) {
    return Files.isDirectory(root.path(), LinkOption.NOFOLLOW_LINKS) && !isUnreachable(root.path());
  }

  private Path absolute(String text) {
    requireBounds();
    Path path = Spelling.parse(text);
    if (configured.isEmpty()) {
      throw outside(path);
    }
    List<Path> workspace = workspace();
    return (workspace.isEmpty() ? configured.getFirst().path() : workspace.getFirst())
        .resolve(path);
  }

  /** Otherwise a worker that changed threads would leave its workspace unnoticed. */
  private void requireBounds() {
    if (needsBounds && !Bounds.areInForce()) {
      throw new IllegalStateException("Resolve a caller's path inside Job.within or Job.answerOn.");
    }
  }

  private List<Path> workspace() {
    return Bounds.current()
        .folders(
            path -> rootOf(path) != null,
            path -> Stream.ofNullable(rootOf(path)).anyMatch(root -> isHidden(path, root)));
  }

  private boolean isInBounds(Path path) {
    List<Path> workspace = workspace();
    return workspace.isEmpty() || workspace.stream().anyMatch(path::startsWith);
  }

  private Refusal refusal(DiskException failure, Place place) {
    return new Refusal(
        failure.reason() == Reason.MISSING ? NearNames.notFound(this, place) : failure.problem());
  }

  private Refusal outside(Path given) {
    boolean narrowed = !workspace().isEmpty();
    return new Refusal(
        ErrorCode.PATH_DENIED,
        given + " leads outside the " + (narrowed ? "workspace." : "shared folders."),
        configured.isEmpty()
            ? "This device shares none. Its owner can add one to filesystem.roots in device.yaml."
            : (narrowed ? reachable() : configured)
                .stream()
                    .map(root -> root.path().toString())
                    .collect(joining(", ", "Use a path inside ", ".")));
  }

  private static Refusal hidden(Path given) {
    return new Refusal(
        ErrorCode.PATH_DENIED,
        given + " is hidden: it is on the deny list, or is Fleetbridge's own.",
        "If it holds no secret, its owner can list it in filesystem.deny_except in device.yaml.");
  }

  private static Path configuredPath(String text) {
    Path path = Spelling.parse(text);
    if (!path.isAbsolute()) {
      throw new Refusal(
          ErrorCode.INVALID_CONFIG,
          "The root " + Names.quote(text) + " is a relative path.",
          "Write it in device.yaml as an absolute path, or starting with ~/.");
    }
    return real(path, true);
  }

  private static Path real(Path path, boolean followLast) {
    return Links.resolve(path.toAbsolutePath(), followLast, true, _ -> {});
  }
}
