package dev.fleetbridge.device.files.journal;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.Change;
import com.github.difflib.algorithm.DiffAlgorithmListener;
import com.github.difflib.patch.DeltaType;
import com.github.difflib.patch.Patch;
import dev.fleetbridge.device.confinement.Place;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.device.text.Encoding;
import dev.fleetbridge.protocol.Limits;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a change did, as a unified diff of what the journal saved against what is on disk. */
final class ChangeDiff {
  private static final int MAX_FILE_BYTES = 2 * 1024 * 1024;
  private static final int MAX_CHARS = Limits.REPLY_CHARS - 2000;
  private static final int CONTEXT_LINES = 3;

  /** The search for a shortest diff is quadratic in the number of lines that differ. */
  private static final int MAX_EDITS = 1000;

  private final Roots roots;
  private final Site site;
  private final ChangeFile change;

  ChangeDiff(Roots roots, Site site, ChangeFile change) {
    this.roots = roots;
    this.site = site;
    this.change = change;
  }

  String render() throws IOException {
    var text = new StringBuilder();
    for (int step = 0; step < change.steps().size(); step++) {
      for (String line : linesOf(step)) {
        if (text.length() + line.length() > MAX_CHARS) {
          return text + "[the rest of the diff is left out]";
        }
        text.append(line).append('\n');
      }
    }
    return text.toString();
  }

  private List<String> linesOf(int index) throws IOException {
    Step step = change.steps().get(index);
    // The policy may have changed since, and must still allow each path.
    List<Place> places = step.paths().stream().map(path -> roots.recorded(Path.of(path))).toList();
    if (places.stream().allMatch(Place::isInTrash)) {
      return List.of();
    }
    return switch (step) {
      case FolderStep(String path, boolean creates) ->
          List.of((creates ? "created" : "removed") + " the folder " + path);
      case MoveStep move when places.getLast().isInTrash() ->
          List.of("moved " + move.from() + " to the trash");
      case MoveStep move when places.getFirst().isInTrash() ->
          List.of("restored " + move.to() + " from the trash");
      case MoveStep move -> List.of("moved " + move.from() + " to " + move.to());
      case AppendStep append -> appended(append, change.saved(index));
      case PutStep put -> replaced(put, places.getFirst(), change.saved(index));
    };
  }

  private static List<String> appended(AppendStep step, Content bytes) throws IOException {
    List<String> lines = textOf(bytes);
    if (lines == null) {
      return notText(step.path());
    }
    return Stream.concat(
            Stream.of("--- " + step.path(), "+++ " + step.path(), "@@ at its end @@"),
            lines.stream().map(line -> (step.grows() ? "+" : "-") + line))
        .toList();
  }

  private List<String> replaced(PutStep step, Place place, Content saved) throws IOException {
    if (Math.max(step.savedBytes(), step.inverse().savedBytes()) > MAX_FILE_BYTES) {
      return notText(step.path());
    }
    if (!step.inverse().canRun(site)) {
      return List.of(step.path() + " has changed since, so there is no diff");
    }
    List<String> before = textOf(saved);
    List<String> after = step.after() == null ? List.of() : textOf(place);
    if (before == null || after == null) {
      return notText(step.path());
    }
    List<String> diff =
        UnifiedDiffUtils.generateUnifiedDiff(
            step.before() == null ? "/dev/null" : step.path(),
            step.after() == null ? "/dev/null" : step.path(),
            before,
            patch(before, after),
            CONTEXT_LINES);
    return diff.isEmpty() ? List.of("wrote " + step.path() + ", and changed no line's text") : diff;
  }

  private static Patch<String> patch(List<String> before, List<String> after) {
    try {
      return DiffUtils.diff(before, after, new GivingUp());
    } catch (CancellationException tooDifferent) {
      return Patch.generate(
          before, after, List.of(new Change(DeltaType.CHANGE, 0, before.size(), 0, after.size())));
    }
  }

  private @Nullable List<String> textOf(Place place) throws IOException {
    try (OpenFile file = roots.openFile(place)) {
      return textOf(Content.of(file));
    }
  }

  private static @Nullable List<String> textOf(Content content) throws IOException {
    if (content.size() > MAX_FILE_BYTES) {
      return null;
    }
    ByteBuffer all = ByteBuffer.allocate((int) content.size());
    content.writeTo(all::put);
    Encoding encoding = Encoding.of(all.array(), null);
    return encoding == null
        ? null
        : encoding.decode(all.array(), encoding.bomLength(), all.position()).lines().toList();
  }

  private static List<String> notText(String path) {
    return List.of("changed " + path + ", which is binary or too large for a diff");
  }

  private static final class GivingUp implements DiffAlgorithmListener {
    @Override
    public void diffStep(int edits, int most) {
      if (edits > MAX_EDITS) {
        throw new CancellationException();
      }
    }

    @Override
    public void diffStart() {}

    @Override
    public void diffEnd() {}
  }
}
