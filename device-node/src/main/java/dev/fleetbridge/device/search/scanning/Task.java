package dev.fleetbridge.device.search.scanning;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A piece of a search. It has no effects of its own, so it can be run again. */
public interface Task {
  /**
   * Only a search's first task may refuse or fail. Later ones name what they had to skip.
   *
   * @throws Lane.Abandoned if the lane was ended meanwhile
   */
  Done run(Lane lane) throws IOException;

  /** What a task found, and the tasks whose findings come straight after that. */
  record Done(Findings findings, List<Task> next) {
    /** Nothing yet. The task fills it in. */
    public Done() {
      this(new Findings(), new ArrayList<>());
    }
  }
}
