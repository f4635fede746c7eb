package dev.fleetbridge.device.files.trash;

import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.confinement.Place;
import dev.fleetbridge.device.confinement.Root;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.Entry;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.device.disk.Stat;
import dev.fleetbridge.device.files.journal.Content;
import dev.fleetbridge.device.files.journal.FileVersion;
import dev.fleetbridge.device.files.journal.Intent;
import dev.fleetbridge.device.files.journal.Plan;
import dev.fleetbridge.device.files.journal.Survey;
import dev.fleetbridge.device.files.journal.Trees;
import dev.fleetbridge.policy.files.FilesystemPolicy;
import dev.fleetbridge.policy.files.PathRules;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.protocol.tools.files.EntryType;
import dev.fleetbridge.protocol.tools.files.ListDeleted;
import dev.fleetbridge.protocol.tools.files.RestoreDeleted;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.PrivateFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The trash folders of a device's writable roots. */
public final class Trash {
  private static final Logger LOG = LoggerFactory.getLogger(Trash.class);
  private static final Pattern KEY = Pattern.compile("[0-9a-f]{16}");
  private static final int MAX_NOTE_BYTES = 32 * 1024;

  private final String device;
  private final Home home;
  private final Roots roots;
  private final FilesystemPolicy.Trash limits;
  private final InstantSource clock;

  /** At least what each trash holds. It is counted again before anything is refused. */
  private final Map<Root, Long> usedBytes = new HashMap<>();

  public Trash(DeviceSettings settings, Roots roots, InstantSource clock) {
    device = settings.name();
    home = settings.home();
    limits = settings.policy().filesystem().trash();
    this.roots = roots;
    this.clock = clock;
  }

  /** The roots in which the device of that home has used a trash, even if only flags named them. */
  public static List<String> rootsKnownTo(Home home) throws IOException {
    var roots = new ArrayList<String>();
    if (Files.exists(listOfRoots(home))) {
      Json.parse(Files.readAllBytes(listOfRoots(home)))
          .path("roots")
          .forEach(root -> roots.add(root.asText()));
    }
    return roots;
  }

  /** Every item, newest first. */
  public List<TrashItem> items() throws DiskException {
    var items = new ArrayList<TrashItem>();
    for (Root root : writableRoots()) {
      items.addAll(itemsOf(root, null));
    }
    items.sort(Comparator.comparing((TrashItem item) -> item.note().deletedAt()).reversed());
    return items;
  }

  /** The items that a caller may know of. */
  public ListDeleted.Result list(ListDeleted call) throws DiskException {
    List<TrashItem> all = items().stream().filter(this::isVisible).toList();
    return new ListDeleted.Result(
        all.stream().limit(call.limit()).map(this::describe).toList(),
        all.size(),
        all.size() > call.limit());
  }

  public ListDeleted.Item describe(TrashItem item) {
    TrashItem.Note note = item.note();
    return new ListDeleted.Item(
        idOf(item),
        item.originalPath().toString(),
        note.type(),
        note.entries(),
        note.bytes(),
        note.deletedAt(),
        Files.exists(item.originalPath(), LinkOption.NOFOLLOW_LINKS));
  }

  public TrashItem find(String id) throws DiskException {
    for (Root root : writableRoots()) {
      List<TrashItem> found = itemsOf(root, Handles.keyOf(id));
      if (!found.isEmpty()) {
        return found.getFirst();
      }
    }
    throw new Refusal(
        ErrorCode.NOT_FOUND,
        Names.quote(id) + " is not in the trash.",
        "list_deleted, or `fleetbridge trash list` on the host, shows what is.");
  }

  /** Plans the move of what was surveyed into its root's trash, and returns its trash id. */
  public String put(Plan plan, Place place, Survey surveyed) throws IOException {
    Root root = place.root();
    reserve(root, surveyed.bytes());
    var note =
        new TrashItem.Note(
            TrashItem.FORMAT,
            root.path().relativize(place.path()).toString(),
            surveyed.kind().type(),
            surveyed.entries(),
            surveyed.bytes(),
            clock.instant());
    var item = new TrashItem(root, Handles.keyOf(Handles.create(device)), note);
    plan.prepare(() -> create(root));
    plan.create(roots.recorded(item.notePath()), Content.of(Json.bytes(note)), false);
    plan.move(place, roots.recorded(item.path()), surveyed);
    return idOf(item);
  }

  public Intent restore(RestoreDeleted call) throws DiskException {
    TrashItem item = find(call.trashId());
    Place original = roots.locateEntry(item.originalPath().toString());
    Place kept = roots.recorded(item.path());

    return new Intent(
        List.of(original, kept),
        plan -> {
          roots.existing(original.parent());
          Survey surveyed = takeOut(plan, item, original);
          return new RestoreDeleted.Result(
              original.path().toString(), idOf(item), surveyed.kind().type(), true, plan.id());
        });
  }

  /** Plans the move of an item to a free place. */
  public Survey takeOut(Plan plan, TrashItem item, Place to) throws IOException {
    Place kept = roots.recorded(item.path());
    Place note = roots.recorded(item.notePath());
    Survey surveyed = plan.survey(kept, to);
    plan.move(kept, to, surveyed);
    try (OpenFile file = roots.openFile(note)) {
      plan.remove(note, FileVersion.of(file, Content.of(file)));
    }
    return surveyed;
  }

  /** Opens a root's trash, making it first if need be. */
  public Folder open(Root root) throws IOException {
    create(root);
    return roots.open(folderOf(root));
  }

  /** Turns something that was put together in an open trash into an item from this place. */
  public TrashItem admit(
      Folder trash, String name, Place place, EntryType type, int entries, long bytes)
      throws DiskException {
    String path = place.root().path().relativize(place.path()).toString();
    var note = new TrashItem.Note(TrashItem.FORMAT, path, type, entries, bytes, clock.instant());
    var item = new TrashItem(place.root(), Handles.keyOf(Handles.create(device)), note);
    try (OpenFile file = trash.createFile(item.key() + TrashItem.NOTE_SUFFIX, 0666)) {
      file.append(ByteBuffer.wrap(Json.bytes(note)));
    }
    trash.rename(name, trash, item.key(), false);
    return item;
  }

  /** Removes an item for good. No tool leads here. */
  public void purge(TrashItem item) throws DiskException {
    try (Folder trash = roots.open(folderOf(item.root()))) {
      Trees.remove(trash, item.key());
      Trees.remove(trash, item.key() + TrashItem.NOTE_SUFFIX);
    }
  }

  /** Purges by age only. By size, a caller could push its own deletes out for good. */
  public void sweep() throws DiskException {
    Instant oldest = clock.instant().minus(Duration.ofDays(limits.keepDays()));
    DiskException stuck = null;
    for (TrashItem item : items()) {
      try {
        if (item.note().deletedAt().isBefore(oldest)) {
          purge(item);
        }
      } catch (DiskException failure) {
        // One item that cannot go must not keep the rest.
        stuck = failure;
      }
    }
    if (stuck != null) {
      throw stuck;
    }
  }

  private synchronized void create(Root root) throws IOException {
    try (Folder top = roots.open(roots.recorded(root.path()))) {
      Trees.ignoredFolder(top, PathRules.TRASH).close();
    }
    var known = new LinkedHashSet<>(rootsKnownTo(home));
    if (known.add(root.path().toString())) {
      PrivateFiles.write(
          listOfRoots(home), Json.bytes(Map.of("format", TrashItem.FORMAT, "roots", known)));
    }
  }

  private static Path listOfRoots(Home home) {
    return home.folder().resolve("trash-roots.json");
  }

  private synchronized void reserve(Root root, long bytes) throws DiskException {
    Long used = usedBytes.get(root);
    if (used == null || used + bytes > limits.maxBytes()) {
      used = itemsOf(root, null).stream().mapToLong(item -> item.note().bytes()).sum();
    }
    if (used + bytes > limits.maxBytes()) {
      throw new Refusal(
          ErrorCode.TOO_LARGE,
          "The trash of %s holds %d of at most %d bytes and cannot take %d more, so nothing was deleted."
              .formatted(root.path(), used, limits.maxBytes(), bytes),
          "The owner can run `fleetbridge trash purge`, or raise filesystem.trash.max_bytes.");
    }
    usedBytes.put(root, used + bytes);
  }

  /** One root's items, or only the one with this key. */
  private List<TrashItem> itemsOf(Root root, @Nullable String key) throws DiskException {
    Stat stat = roots.stat(folderOf(root));
    if (stat == null || !stat.isFolder()) {
      return List.of();
    }
    try (Folder trash = roots.open(folderOf(root))) {
      Stream<String> keys = key == null ? trash.list().stream().map(Entry::name) : Stream.of(key);
      return keys.filter(KEY.asMatchPredicate())
          .flatMap(name -> read(root, trash, name).stream())
          .toList();
    }
  }

  private static Optional<TrashItem> read(Root root, Folder trash, String key) {
    try (OpenFile file = trash.file(key + TrashItem.NOTE_SUFFIX)) {
      var note =
          Shapes.read(
              TrashItem.Note.class,
              Json.parse(file.bytes(0, (int) Math.min(file.opened().size(), MAX_NOTE_BYTES))));
      return trash.stat(key) == null
          ? Optional.empty()
          : Optional.of(new TrashItem(root, key, note));
    } catch (DiskException | Refusal unusable) {
      LOG.debug("{} in {} has no usable note", key, trash.path());
      return Optional.empty();
    }
  }

  private boolean isVisible(TrashItem item) {
    try {
      return !roots.recorded(item.originalPath().normalize()).isInTrash();
    } catch (Refusal hiddenSince) {
      return false;
    }
  }

  private List<Root> writableRoots() {
    return roots.all().stream().filter(Root::writable).toList();
  }

  private Place folderOf(Root root) {
    return roots.recorded(root.path().resolve(PathRules.TRASH));
  }

  private String idOf(TrashItem item) {
    return Handles.of(device, item.key());
  }
}
