package dev.fleetbridge.device.files.journal;

import dev.fleetbridge.device.confinement.Place;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.Kind;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.policy.files.PathRules;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Owner;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.files.ListChanges;
import dev.fleetbridge.protocol.tools.files.UndoChange;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * list_changes and undo_change. A caller sees and undoes only its own changes, and the owner all.
 */
public final class History {
  private static final int LISTED_PATHS = 5;

  private final Roots roots;
  private final Journal journal;
  private final Changes changes;

  private record Past(ChangeName name, boolean undone) {}

  public History(Roots roots, Journal journal, Changes changes) {
    this.roots = roots;
    this.journal = journal;
    this.changes = changes;
  }

  public ListChanges.Result list(ListChanges call, String caller) throws IOException {
    if (call.diffOf() != null) {
      return withDiff(find(call.diffOf(), caller));
    }
    List<Past> all = pastOf(caller);
    var items = new ArrayList<ListChanges.Item>();
    for (Past past : all.stream().skip(call.offset()).limit(call.limit()).toList()) {
      try (ChangeFile change = journal.open(past.name())) {
        items.add(itemOf(past, change));
      } catch (NoSuchFileException forgottenMeanwhile) {
        break;
      }
    }
    return new ListChanges.Result(
        items, all.size(), (long) call.offset() + call.limit() < all.size(), null);
  }

  private ListChanges.Result withDiff(Past past) throws IOException {
    try (ChangeFile change = journal.open(past.name())) {
      String diff = new ChangeDiff(roots, changes.siteOf(change.id()), change).render();
      return new ListChanges.Result(List.of(itemOf(past, change)), 1, false, diff);
    }
  }

  private static ListChanges.Item itemOf(Past past, ChangeFile change) {
    List<String> paths = pathsOf(change);
    return new ListChanges.Item(
        change.id(),
        past.name().at(),
        change.header().tool(),
        paths.stream().limit(LISTED_PATHS).toList(),
        paths.size(),
        past.undone(),
        change.header().undoes());
  }

  /** Plans an undo. */
  public Intent undo(UndoChange call, String caller) throws IOException {
    ChangeName name = choose(call.changeId(), caller);
    List<Place> places;
    try (ChangeFile change = journal.open(name)) {
      places =
          change.steps().stream()
              .flatMap(step -> step.paths().stream())
              .map(this::placeOf)
              .toList();
    }
    return new Intent(places, plan -> reverse(name, plan));
  }

  private UndoChange.Result reverse(ChangeName name, Plan plan) throws IOException {
    ChangeFile change = journal.open(name);
    plan.hold(change);
    var touched = new TreeSet<String>();
    for (int i = change.steps().size() - 1; i >= 0; i--) {
      Step step = change.steps().get(i).inverse();
      if (!change.isIntact(i)) {
        throw new EOFException(journal.pathOf(name) + " is damaged");
      }
      boolean dependsOnEarlier = step.paths().stream().anyMatch(path -> overlaps(touched, path));
      if (!dependsOnEarlier && !step.canRun(changes.siteOf(plan.id()))) {
        throw changedSince(change, step);
      }
      judge(step, !overlaps(touched, step.paths().getFirst()), plan);
      plan.reverse(change, step, change.saved(i));
      step.paths().forEach(path -> touched.add(path + File.separator));
    }
    return new UndoChange.Result(change.id(), change.header().tool(), pathsOf(change), plan.id());
  }

  /** The policy may have changed since, and what an undo writes runs later like anything else. */
  private void judge(Step step, boolean isOnDisk, Plan plan) throws IOException {
    boolean isFolder = step instanceof FolderStep;
    if (isOnDisk && step instanceof MoveStep move) {
      isFolder = plan.survey(placeOf(move.from()), placeOf(move.to())).kind() == Kind.DIRECTORY;
    } else if (isOnDisk
        && step instanceof PutStep put
        && put.before() != null
        && put.after() != null) {
      try (OpenFile file = roots.openFile(placeOf(put.path()))) {
        Plan.requireOneName(file);
      }
    }
    for (String path : step.paths()) {
      plan.touch(placeOf(path), isFolder);
    }
  }

  private Past find(@Nullable String id, String caller) throws IOException {
    return pastOf(caller).stream()
        .filter(
            past ->
                id == null
                    ? !past.undone() && past.name().undoes().isEmpty()
                    : past.name().key().equals(Handles.keyOf(id)))
        .findFirst()
        .orElseThrow(
            () ->
                new Refusal(
                    ErrorCode.NOT_FOUND,
                    id == null
                        ? "You have no change left to undo on this device."
                        : Names.quote(id) + " is no change of yours, or is too old.",
                    "list_changes shows what can be undone."));
  }

  private ChangeName choose(@Nullable String id, String caller) throws IOException {
    Past chosen = find(id, caller);
    if (chosen.undone()) {
      throw new Refusal(
          ErrorCode.CONFLICT,
          id + " has been undone already.",
          "To redo it, undo that undo. list_changes shows its id.");
    }
    return chosen.name();
  }

  /** Newest first. A change is undone while an undo of it stands that is not undone itself. */
  private List<Past> pastOf(String caller) throws IOException {
    String owner = caller.equals(Owner.CALLER) ? null : ChangeName.ownerOf(caller);
    var undone = new HashSet<String>();
    var past = new ArrayList<Past>();
    for (ChangeName name : journal.finished().reversed()) {
      boolean isUndone = undone.contains(name.key());
      if (!isUndone) {
        undone.add(name.undoes());
      }
      if (owner == null || name.owner().equals(owner)) {
        past.add(new Past(name, isUndone));
      }
    }
    return past;
  }

  private Place placeOf(String path) {
    return roots.recorded(Path.of(path));
  }

  private static boolean overlaps(NavigableSet<String> touched, String path) {
    String key = path + File.separator;
    String below = touched.ceiling(key);
    return (below != null && below.startsWith(key))
        || Stream.iterate(Path.of(path), Objects::nonNull, Path::getParent)
            .anyMatch(above -> touched.contains(above + File.separator));
  }

  private static List<String> pathsOf(ChangeFile change) {
    return change.steps().stream().flatMap(History::visiblePaths).distinct().toList();
  }

  private static Stream<String> visiblePaths(Step step) {
    return step.paths().stream().filter(path -> !path.contains(PathRules.TRASH));
  }

  private static Refusal changedSince(ChangeFile change, Step step) {
    List<String> own = visiblePaths(step).toList();
    return new Refusal(
        ErrorCode.CONFLICT,
        "%s has changed since %s%s, so nothing was undone."
            .formatted(
                String.join(" or ", own.isEmpty() ? pathsOf(change) : own),
                change.id(),
                own.equals(step.paths()) ? "" : ", or is no longer in the trash"),
        "Undo the later changes first, or edit it by hand.");
  }
}
