package dev.fleetbridge.device.files.patch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fleetbridge.device.confinement.Place;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.Stat;
import dev.fleetbridge.device.files.editing.Replacement;
import dev.fleetbridge.device.files.editing.SavedText;
import dev.fleetbridge.device.files.journal.Intent;
import dev.fleetbridge.device.files.journal.Plan;
import dev.fleetbridge.device.files.trash.Deletion;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.policy.files.FilesystemPolicy;
import dev.fleetbridge.protocol.tools.files.ApplyPatch;
import dev.fleetbridge.protocol.tools.files.ApplyPatch.Op;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a diff or a list of operations into one change. */
public final class Patcher {
  private final Roots roots;
  private final Deletion deletion;
  private final int maxBytes;

  /** One operation whose paths have passed the boundary. */
  private record Task(Op op, Place place, @Nullable Place renameTo, Work work) {}

  private interface Work {
    void run(Workbench bench) throws IOException;
  }

  public Patcher(Roots roots, Deletion deletion, FilesystemPolicy policy) {
    this.roots = roots;
    this.deletion = deletion;
    maxBytes = policy.maxEditBytes();
  }

  public Intent patch(ApplyPatch call) {
    Paths paths = new Paths(call.cwd() == null ? null : roots.locate(call.cwd()));
    List<Task> tasks =
        call.diff() != null
            ? DiffParser.parse(call.diff()).stream()
                .flatMap(file -> tasksOf(file, paths).stream())
                .toList()
            : requireNonNull(call.operations()).stream().map(step -> taskOf(step, paths)).toList();
    List<Place> places =
        tasks.stream()
            .flatMap(task -> Stream.of(task.place(), task.renameTo()))
            .filter(Objects::nonNull)
            .toList();
    return new Intent(places, plan -> plan(call, tasks, places, plan));
  }

  private ApplyPatch.Result plan(ApplyPatch call, List<Task> tasks, List<Place> places, Plan plan)
      throws IOException {
    refuseWorkInsideFolders(places);
    var bench = new Workbench(roots, plan, deletion);
    for (Task task : tasks) {
      task.work().run(bench);
    }
    bench.finish();
    List<ApplyPatch.Item> items = tasks.stream().map(Patcher::itemOf).toList();
    if (!call.dryRun()) {
      return new ApplyPatch.Result(true, items, List.of(), plan.isEmpty() ? null : plan.id());
    }
    plan.rehearse();
    return new ApplyPatch.Result(
        false, items, plan.risks().stream().map(Risk::reason).toList(), null);
  }

  private Task taskOf(ApplyPatch.Operation step, Paths paths) {
    return switch (step.op()) {
      case CREATE -> create(paths.file(step.path()), requireNonNull(step.content()));
      case UPDATE -> update(paths.file(step.path()), (text, effort) -> edited(text, step, effort));
      case RENAME -> rename(paths.entry(step.path()), paths.entry(requireNonNull(step.renameTo())));
      case DELETE -> {
        Place place = paths.entry(step.path());
        yield new Task(Op.DELETE, place, null, bench -> bench.delete(place, step.recursive()));
      }
    };
  }

  private List<Task> tasksOf(FileDiff file, Paths paths) {
    if (file.newPath() == null) {
      return List.of(deleteMatching(paths.entry(requireNonNull(file.oldPath())), file.hunks()));
    }
    Place place = paths.file(file.newPath());
    var tasks = new ArrayList<Task>();
    if (file.oldPath() == null) {
      tasks.add(create(place, Hunks.created(file.hunks())));
    } else if (file.copies()) {
      Place original = roots.locate(paths.from(file.oldPath()));
      tasks.add(new Task(Op.CREATE, place, null, bench -> bench.copy(original, place)));
    } else if (!file.oldPath().equals(file.newPath())) {
      tasks.add(rename(paths.entry(file.oldPath()), paths.entry(file.newPath())));
    }
    if (file.oldPath() != null && !file.hunks().isEmpty()) {
      tasks.add(update(place, (text, effort) -> patched(text, file.hunks(), effort)));
    }
    Boolean executable = file.executable();
    if (executable != null && (executable || file.oldPath() != null)) {
      tasks.add(new Task(Op.UPDATE, place, null, bench -> bench.setExecutable(place, executable)));
    }
    if (tasks.isEmpty()) {
      throw DiffParser.invalid("It has no hunk for " + place.path() + ".");
    }
    return tasks;
  }

  private static Task create(Place place, String content) {
    return new Task(Op.CREATE, place, null, bench -> bench.create(place, content.getBytes(UTF_8)));
  }

  private static Task update(Place place, BiFunction<SavedText, Effort, SavedText> change) {
    return new Task(
        Op.UPDATE,
        place,
        null,
        bench -> bench.update(place, change.apply(bench.read(place), bench.effort)));
  }

  private static Task rename(Place from, Place to) {
    return new Task(Op.RENAME, from, to, bench -> bench.rename(from, to));
  }

  /** A diff that lists a file's lines deletes it only if it holds just those. */
  private Task deleteMatching(Place place, List<Hunk> hunks) {
    Work work =
        bench -> {
          SavedText rest =
              hunks.isEmpty()
                  ? null
                  : Hunks.apply(bench.read(place), hunks, maxBytes, bench.effort);
          if (rest != null && rest.end() > rest.start()) {
            throw DiffParser.invalid(place.path() + " has lines that the diff does not delete.");
          }
          bench.delete(place, false);
        };
    return new Task(Op.DELETE, place, null, work);
  }

  private SavedText patched(SavedText text, List<Hunk> hunks, Effort effort) {
    SavedText result = Hunks.apply(text, hunks, maxBytes, effort);
    if (Arrays.equals(result.bytes(), text.bytes())) {
      throw DiffParser.invalid(
          "It leaves " + text.path() + " as it is. Only write_file changes line endings.");
    }
    return result;
  }

  private SavedText edited(SavedText text, ApplyPatch.Operation step, Effort effort) {
    if (step.content() != null) {
      return text.rewritten(step.content());
    }
    List<ApplyPatch.Edit> edits = requireNonNull(step.edits());
    effort.spend((long) edits.size() * text.end(), text.path());
    SavedText result = text;
    for (ApplyPatch.Edit edit : edits) {

      Integer expected = edit.replaceAll() ? null : Integer.valueOf(1);
      effort.spend(Math.max(0, result.end() - text.end()), text.path()); // What it has grown by.
      result = Replacement.in(result, edit.oldText(), edit.newText(), expected, maxBytes).result();
    }
    return result;
  }

  /** A folder is judged by what it holds on disk, which other operations must not change. */
  private void refuseWorkInsideFolders(List<Place> places) throws DiskException {
    Map<Path, Place> byPath = new HashMap<>();
    places.forEach(place -> byPath.put(place.path(), place));
    for (Place place : places) {
      for (Path above = place.path().getParent(); above != null; above = above.getParent()) {
        Place outer = byPath.get(above);
        Stat stat = outer == null ? null : roots.stat(outer);
        if (outer != null && (stat == null || stat.isFolder())) {
          throw DiffParser.invalid(
              "It changes both %s and %s inside it. Use two patches."
                  .formatted(above, place.path()));
        }
      }
    }
  }

  private static ApplyPatch.Item itemOf(Task task) {
    String renameTo = task.renameTo() == null ? null : task.renameTo().path().toString();
    return new ApplyPatch.Item(task.place().path().toString(), task.op(), renameTo);
  }

  /** Resolves the paths of one patch. */
  private final class Paths {
    private final @Nullable Place base;

    Paths(@Nullable Place base) {
      this.base = base;
    }

    Place file(String path) {
      return roots.writable(roots.locate(from(path)));
    }

    Place entry(String path) {
      return roots.writable(roots.locateEntry(from(path)));
    }

    String from(String path) {
      return base == null ? path : Roots.from(base, path);
    }
  }
}
