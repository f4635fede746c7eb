package dev.fleetbridge.device.files.journal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.fleetbridge.device.confinement.Place;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.disk.Kind;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.device.disk.Stat;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.policy.files.FilesystemPolicy;
import dev.fleetbridge.policy.files.PathRules;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The steps of one change, gathered before anything is touched. Whatever is added here has passed
 * the device's policy, and has left its risks for approval.
 */
public final class Plan implements AutoCloseable {

  private static final int NAMED_RISKS = 10;
  private static final int OWNER_WRITE = 0200;

  private final String id;
  private final Roots roots;
  private final FilesystemPolicy policy;
  private final LoadBudget budget;
  private final List<Step> steps = new ArrayList<>();
  private final List<Content> contents = new ArrayList<>();
  private final Set<Path> protectedPaths = new LinkedHashSet<>();
  private final List<Risk> otherRisks = new ArrayList<>();
  private final List<Action> preparations = new ArrayList<>();
  private final List<Closeable> held = new ArrayList<>();

  /** What the steps so far will have left at a path. An empty value is a name that they freed. */
  private final Map<Path, Optional<Kind>> expected = new HashMap<>();

  private @Nullable String undoes;
  private boolean rehearsal;

  /** Work outside the journal. */
  public interface Action {
    void run() throws IOException;
  }

  Plan(String id, Roots roots, FilesystemPolicy policy, Semaphore largePlans) {
    this.id = id;
    this.roots = roots;
    this.policy = policy;
    budget = new LoadBudget(policy.maxEditBytes(), largePlans);
  }

  /** The id that the change will have. */
  public String id() {
    return id;
  }

  /** What will be at a place after the steps so far, or null if nothing will. */
  public @Nullable Kind kindAt(Place place) throws DiskException {
    for (Path at = place.path(); at != null; at = at.getParent()) {
      Optional<Kind> planned = expected.get(at);
      if (planned != null) {
        return at.equals(place.path()) ? planned.orElse(null) : null;
      }
    }
    Stat stat = roots.stat(place);
    return stat == null ? null : stat.kind();
  }

  /** Opens a file that is about to be changed, or refuses with the reason why it cannot be. */
  public OpenFile openToChange(Place place) {
    OpenFile file = roots.openFile(roots.writable(place));
    try {
      requireOneName(file);
      if ((file.opened().mode() & OWNER_WRITE) == 0) {
        throw new Refusal(
            ErrorCode.READ_ONLY,
            place.path() + " is marked read-only.",
            "If it is meant to change, make it writable first (chmod u+w).");
      }
      return file;
    } catch (Refusal refusal) {
      file.close();
      throw refusal;
    }
  }

  /** Reads a whole file into memory, within the limit that one change may load. */
  public byte[] load(OpenFile file) throws DiskException {
    reserve(file.opened().size(), file.path());
    return file.bytes(0, (int) file.opened().size());
  }

  /** Counts bytes that the change holds in memory for this file. */
  public void reserve(long bytes, Path path) {
    budget.reserve(bytes, path);
  }

  /** Refuses to save more bytes than the journal takes for one change. */
  public void requireUndoable(long bytes) {
    long limit = policy.journal().undoableBytes();
    if (bytes > limit) {
      throw new Refusal(
          ErrorCode.TOO_LARGE,
          "Undoing this would mean keeping %d bytes, and the limit is %d, so nothing was done."
              .formatted(bytes, limit),
          "Move or delete the old file first, or have the owner raise"
              + " filesystem.journal.max_change_bytes.");
    }
  }

  /** Refuses a change that could not be undone, or whose undo could not. */
  void requireUndoable() {
    requireUndoable(steps.stream().mapToLong(Step::savedBytes).sum());
    requireUndoable(steps.stream().mapToLong(step -> step.inverse().savedBytes()).sum());
  }

  public boolean isEmpty() {
    return steps.isEmpty();
  }

  /** Creates a file, and the folders that it needs. */
  public void create(Place place, Content content, boolean executable) throws IOException {
    requireFree(place);
    createParent(place);
    var version = new FileVersion(content.size(), content.sha256(), executable ? 0777 : 0666, null);
    add(place, new PutStep(place.path().toString(), null, version), content, Kind.FILE);
  }

  /** Replaces a file, which must still be as it was found. */
  public void replace(Place place, FileVersion found, Content content, int mode)
      throws IOException {
    var version = new FileVersion(content.size(), content.sha256(), mode, null);
    add(place, new PutStep(place.path().toString(), found, version), content, Kind.FILE);
  }

  /** Removes a file, whose content the journal keeps. */
  public void remove(Place place, FileVersion found) {
    add(place, new PutStep(place.path().toString(), found, null), Content.NONE, null);
  }

  public void append(Place place, OpenFile file, Content added) throws IOException {
    add(place, AppendStep.of(file, added), added, Kind.FILE);
  }

  /** Creates a folder and its parents, and says whether any was missing. */
  public boolean createFolders(Place place) throws DiskException {
    Kind kind = kindAt(place);
    if (kind == null && place.isRoot()) {
      roots.existing(place);
    } else if (kind == null) {
      createFolders(place.parent());
      add(place, new FolderStep(place.path().toString(), true), Content.NONE, Kind.DIRECTORY);
    } else if (kind != Kind.DIRECTORY) {
      throw new DiskException(DiskException.Reason.NOT_A_FOLDER, place.path());
    }
    return kind == null;
  }

  /**
   * Walks what is about to be moved or deleted. It refuses if anything in it is hidden, or would be
   * at the destination, and notes whatever is protected at either end.
   */
  public Survey survey(Place place, @Nullable Place destination) throws IOException {
    roots.existing(roots.removable(place));
    List<Path> ends =
        Stream.of(place, destination)
            .filter(end -> end != null && !end.isInTrash())
            .map(Place::path)
            .toList();
    try (Folder parent = roots.open(place.parent())) {
      return Survey.of(
          parent,
          place.name(),
          policy.maxDeleteEntries(),
          (relative, kind) -> ends.forEach(end -> judge(end, relative, kind)));
    }
  }

  /** Moves what was surveyed to a free name, and creates the folders that this needs. */
  public void move(Place from, Place to, Survey surveyed) throws DiskException {
    requireFree(roots.removable(to));
    if (to.path().startsWith(from.path())) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          from.path() + " cannot be moved into itself.",
          "Choose a destination outside it.");
    }
    createParent(to);
    touch(from, surveyed.kind() == Kind.DIRECTORY);
    expected.put(from.path(), Optional.empty());
    var step = new MoveStep(from.path().toString(), to.path().toString(), surveyed.fingerprint());
    add(to, step, Content.NONE, surveyed.kind());
  }

  /** Removes what was surveyed for good. This is the one change that is not journalled. */
  public void destroy(Place place, Survey surveyed) {
    touch(place, surveyed.kind() == Kind.DIRECTORY);
    String reason =
        "Deletes %s permanently (%d entries).".formatted(place.path(), surveyed.entries());
    otherRisks.add(new Risk(Risk.Kind.PERMANENT_DELETE, reason));
    prepare(
        () -> {
          try (Folder parent = roots.open(place.parent())) {
            Trees.remove(parent, place.name());
            parent.sync();
          }
        });
  }

  /** Runs an action once the change is approved, before its first step. */
  public void prepare(Action action) {
    preparations.add(action);
  }

  /** Makes this a dry run: everything is checked, and nothing is approved or done. */
  public void rehearse() {
    rehearsal = true;
  }

  public List<Risk> risks() {
    var risks = new ArrayList<>(otherRisks);
    if (!protectedPaths.isEmpty()) {
      int unnamed = protectedPaths.size() - NAMED_RISKS;
      String reason =
          protectedPaths.stream()
              .limit(NAMED_RISKS)
              .map(Path::toString)
              .collect(
                  joining(
                      ", ",
                      "Changes files that run later: ",
                      unnamed > 0 ? " and " + unnamed + " more." : "."));
      risks.add(new Risk(Risk.Kind.PROTECTED_FILE, reason));
    }
    return risks;
  }

  @Override
  public void close() throws IOException {
    budget.release();
    for (Closeable resource : held) {
      resource.close();
    }
  }

  /** Adds a step that reverses an earlier change, whose paths the caller has judged anew. */
  void reverse(ChangeFile change, Step step, Content content) {
    undoes = change.id();
    steps.add(step);
    contents.add(content);
  }

  /** Keeps something open until the change is over. */
  public void hold(Closeable resource) {
    held.add(resource);
  }

  /** Refuses a place that cannot change, and notes one that is protected. */
  public void touch(Place place, boolean isFolder) {
    if (!roots.writable(place).isInTrash() && place.isProtected(isFolder)) {
      protectedPaths.add(place.path());
    }
  }

  List<Step> steps() {
    return steps;
  }

  List<Content> contents() {
    return contents;
  }

  List<Action> preparations() {
    return preparations;
  }

  boolean touchesProtected() {
    return !protectedPaths.isEmpty();
  }

  @Nullable String undoes() {
    return undoes;
  }

  boolean isRehearsal() {
    return rehearsal;
  }

  static void requireOneName(OpenFile file) {
    if (file.opened().links() > 1) {
      throw new Refusal(
          ErrorCode.HARD_LINKED,
          "%s has %d names (hard links), and another may lie outside the shared folders."
              .formatted(file.path(), file.opened().links()),
          "Delete it and write it anew, which leaves the other names as they are.");
    }
  }

  private void add(Place place, Step step, Content content, @Nullable Kind leaves) {
    touch(place, leaves == Kind.DIRECTORY);
    steps.add(step);
    contents.add(content);
    expected.put(place.path(), Optional.ofNullable(leaves));
  }

  /** The trash is shared by all changes, so making it is a step of none. */
  private void createParent(Place place) throws DiskException {
    if (!place.isInTrash()) {
      createFolders(place.parent());
    }
  }

  private void requireFree(Place place) throws DiskException {
    if (kindAt(roots.writable(place)) != null) {
      throw new DiskException(DiskException.Reason.EXISTS, place.path());
    }
  }

  private void judge(Path top, Path relative, Kind kind) {
    Path path = top.resolve(relative);
    Path folder = requireNonNull(path.getParent());
    String name = String.valueOf(path.getFileName());
    if (roots.hides(folder, name)) {
      throw new Refusal(
          ErrorCode.PATH_DENIED,
          top + " holds, or would hold, something hidden, so nothing was done.",
          "Move or delete its visible entries one by one, or leave it to its owner.");
    }
    if (PathRules.protects(folder, name, kind == Kind.DIRECTORY)) {
      protectedPaths.add(path);
    }
  }
}
