package dev.fleetbridge.device.files.journal;

import java.io.IOException;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes back the steps of a change that failed or was cut off by a crash. */
final class Rollback {
  private static final Logger LOG = LoggerFactory.getLogger(Rollback.class);

  private Rollback() {}

  /**
   * Settles an orphan: it counts as made if its last step took effect, and is else rolled back.
   *
   * @return whether it counts as made
   */
  static boolean settle(ChangeFile change, Site site) throws IOException {
    change.countBegun();
    List<Step> steps = change.steps();
    int last = change.begun() - 1;
    if (last >= 0) {
      steps.get(last).tidy(site, change.saved(last));
      steps.get(last).inverse().tidy(site, change.saved(last));
    }
    // A lone step may have been acknowledged, and its file changed again, before a power cut.
    boolean made =
        change.begun() == steps.size()
            && (last == 0 ? !steps.get(0).canRun(site) : steps.get(last).inverse().canRun(site));
    if (!made) {
      takeBack(change, site, last);
    }
    return made;
  }

  /**
   * Reverses the steps begun, newest first. What something else has changed since is left alone.
   *
   * @param uncertain the index of the step that may not have acted
   */
  static void takeBack(ChangeFile change, Site site, int uncertain) throws IOException {
    while (change.begun() > 0) {
      int index = change.begun() - 1;
      Step step = change.steps().get(index);
      step.tidy(site, change.saved(index));
      if (step.inverse().canRun(site)) {
        step.inverse().run(site, change.saved(index), Step.Log.NONE);
      } else if (index != uncertain) {
        LOG.warn(
            "{} changed while {} was unfinished, and stays as it is", step.paths(), change.id());
      }
      change.retreat();
    }
  }
}
