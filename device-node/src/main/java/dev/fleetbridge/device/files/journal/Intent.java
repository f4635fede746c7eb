package dev.fleetbridge.device.files.journal;

import dev.fleetbridge.device.confinement.Place;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.io.IOException;
import java.util.List;

/**
 * A call that is ready to be planned.
 *
 * @param places everything that it may touch, which no other change touches meanwhile
 */
public record Intent(List<Place> places, Planner planner) {

  /** Adds the call's steps to a plan, and returns the reply for when they have run. */
  public interface Planner {
    ToolResult plan(Plan plan) throws IOException;
  }
}
