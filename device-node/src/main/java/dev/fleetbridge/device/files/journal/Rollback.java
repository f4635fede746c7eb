package dev.fleetbridge.device.files.journal;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Takes back the steps of a change that failed or was cut off by a crash. */
final class Rollback {

  private Rollback() {}

  /** Tidies up after a crash, and says whether the change's last step had taken effect. */
  static boolean wasMade(ChangeFile change, Site site) throws IOException {
    change.countBegun();
    List<Step> steps = change.steps();
    int last = change.begun() - 1;
    if (last >= 0) {
      steps.get(last).tidy(site, change.saved(last));
      steps.get(last).inverse().tidy(site, change.saved(last));
    }
    // A lone step may have been acknowledged, and its file changed again, before a power cut.
    return change.begun() == steps.size()
        && (last == 0 ? !steps.get(0).canRun(site) : steps.get(last).inverse().canRun(site));
  }

  /**
   * Reverses the steps begun, newest first. What something else has changed since is left alone.
   *
   * @param uncertain the index of the step that may not have acted
   * @return a sentence for each step that had to be left
   */
  static List<String> takeBack(ChangeFile change, Site site, int uncertain) throws IOException {
    var left = new ArrayList<String>();
    while (change.begun() > 0) {
      int index = change.begun() - 1;
      Step step = change.steps().get(index);
      step.tidy(site, change.saved(index));
      if (step.inverse().canRun(site)) {
        step.inverse().run(site, change.saved(index), Step.Log.NONE);
      } else if (index != uncertain) {
        String rescued =
            step.savedBytes() == 0
                ? ""
                : " The bytes saved for it are in " + change.rescue(index) + ".";
        left.add(
            "%s changed while %s was unfinished, and was left as it is.%s"
                .formatted(String.join(" or ", step.paths()), change.id(), rescued));
      }
      change.retreat();
    }
    return left;
  }
}
