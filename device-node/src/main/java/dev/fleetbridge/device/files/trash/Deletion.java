package dev.fleetbridge.device.files.trash;

import dev.fleetbridge.device.confinement.Place;
import dev.fleetbridge.device.files.journal.Plan;
import dev.fleetbridge.device.files.journal.Survey;
import dev.fleetbridge.policy.files.FilesystemPolicy;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The device's rule for deleting, whichever tool asks. */
public record Deletion(FilesystemPolicy.Delete mode, Trash trash) {

  /** Plans the move to the trash and returns its id, or returns null if there is no trash. */
  public @Nullable String plan(Plan plan, Place place, Survey surveyed, boolean recursive)
      throws IOException {
    if (surveyed.entries() > 1 && !recursive) {
      throw new Refusal(
          ErrorCode.NOT_EMPTY,
          "%s holds %d entries, so nothing was deleted."
              .formatted(place.path(), surveyed.entries() - 1),
          "Pass recursive=true to delete them too.");
    }
    return switch (mode) {
      case TRASH -> trash.put(plan, place, surveyed);
      case PERMANENT -> null;
      case DISABLED ->
          throw new Refusal(
              ErrorCode.POLICY_DENIED,
              "This device deletes nothing, so " + place.path() + " stays.",
              "Its owner can set filesystem.delete to trash in device.yaml.");
    };
  }
}
