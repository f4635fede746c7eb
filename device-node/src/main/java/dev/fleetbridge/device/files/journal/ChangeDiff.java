package dev.fleetbridge.device.files.journal;

import dev.fleetbridge.device.confinement.Place;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.OpenFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What a change did, as a unified diff of what the journal saved against what is on disk. */
final class ChangeDiff {
  private final Roots roots;
  private final Site site;
  private final ChangeFile change;

  ChangeDiff(Roots roots, Site site, ChangeFile change) {
    this.roots = roots;
    this.site = site;
    this.change = change;
  }

  String render() throws IOException {
    return TextDiff.ofSteps(change.steps().size(), this::linesOf);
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
    List<String> lines = TextDiff.linesIn(bytes);
    if (lines == null) {
      return TextDiff.notText(step.path());
    }
    return Stream.concat(
            Stream.of("--- " + step.path(), "+++ " + step.path(), "@@ at its end @@"),
            lines.stream().map(line -> (step.grows() ? "+" : "-") + line))
        .toList();
  }

  private List<String> replaced(PutStep step, Place place, Content saved) throws IOException {
    if (TextDiff.isTooLarge(step)) {
      return TextDiff.notText(step.path());
    }
    if (!step.inverse().canRun(site)) {
      return List.of(step.path() + " has changed since, so there is no diff");
    }
    if (step.after() == null) {
      return TextDiff.of(step, saved, Content.NONE);
    }
    try (OpenFile file = roots.openFile(place)) {
      return TextDiff.of(step, saved, Content.of(file));
    }
  }
}
