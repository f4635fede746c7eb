package dev.fleetbridge.device.files.journal;

import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.OpenFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** What a plan would do to the files that it replaces or removes, for the owner who approves it. */
record PlanDiff(Roots roots, Plan plan) {
  String render() {
    try {
      return TextDiff.ofSteps(plan.steps().size(), this::linesOf);
    } catch (IOException unreadable) {
      return "There is no diff: " + unreadable.getMessage();
    }
  }

  private List<String> linesOf(int index) throws IOException {
    if (!(plan.steps().get(index) instanceof PutStep step) || step.before() == null) {
      return List.of();
    }
    try (OpenFile file = roots.openFile(roots.recorded(Path.of(step.path())))) {
      return TextDiff.of(step, Content.of(file), plan.contents().get(index));
    }
  }
}
