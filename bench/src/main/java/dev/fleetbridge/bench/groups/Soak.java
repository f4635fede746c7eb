package dev.fleetbridge.bench.groups;

import dev.fleetbridge.bench.soak.Course;
import dev.fleetbridge.bench.soak.Load;
import dev.fleetbridge.bench.systems.FullFleet;
import dev.fleetbridge.bench.systems.Lab;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * Half an hour of mixed load, in steps of a minute. A change of the file policy replaces a device's
 * workers, and with them whatever they leaked, so a steady stretch is judged before those begin.
 */
public final class Soak implements Group {
  /** How long a step is, and how many each phase has. */
  private record Plan(Duration step, int warmUp, int window, int steady, int replacing) {}

  private static final Plan FULL = new Plan(Duration.ofMinutes(1), 5, 3, 10, 6);
  private static final Plan QUICK = new Plan(Duration.ofSeconds(10), 2, 1, 1, 1);

  /**
   * A step's policy reload: the device adopts the first in place, and the second with new workers.
   */
  private static final String ADOPTED = "browser.max_upload_bytes";

  private static final String REPLACING = "filesystem.max_list_entries";

  public Soak() {}

  @Override
  public String name() {
    return "soak";
  }

  @Override
  public List<String> rows() {
    return List.of("flat");
  }

  @Override
  public boolean runsUnasked() {
    return false;
  }

  @Override
  public void measure(Run run, Lab lab) throws Exception {
    Plan plan = run.quick() ? QUICK : FULL;
    FullFleet fleet = FullFleet.start(lab, Map.of());
    try (var load = new Load(fleet, run.seed())) {
      var course = new Course(fleet, load, plan.step());
      course.run(1, REPLACING);
      course.run(plan.warmUp() - 1, ADOPTED);
      Course.Window early = course.run(plan.window(), ADOPTED);
      course.run(plan.steady(), ADOPTED);
      course.run(plan.window(), ADOPTED).judge("under steady load", early, run.table());
      course.run(plan.replacing(), REPLACING);
      course.run(plan.window(), ADOPTED).judge("after new workers", early, run.table());
      run.table().add(course.summary());
    }
  }
}
