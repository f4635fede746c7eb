package dev.fleetbridge.device.files;

import dev.fleetbridge.device.confinement.Place;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.Kind;
import dev.fleetbridge.device.files.journal.Intent;
import dev.fleetbridge.device.files.journal.Survey;
import dev.fleetbridge.device.files.trash.Deletion;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.files.CreateDirectory;
import dev.fleetbridge.protocol.tools.files.DeleteFile;
import dev.fleetbridge.protocol.tools.files.MoveFile;
import java.util.List;

/** create_directory, move_file and delete_file. A link is moved or deleted itself, not followed. */
final class Mover {
  private final Roots roots;
  private final Deletion deletion;

  Mover(Roots roots, Deletion deletion) {
    this.roots = roots;
    this.deletion = deletion;
  }

  Intent createDirectory(CreateDirectory call) {
    Place place = roots.writable(roots.locate(call.path()));
    return new Intent(
        List.of(place),
        plan -> {
          boolean created = plan.createFolders(place);
          return new CreateDirectory.Result(
              place.path().toString(), created, created ? plan.id() : null);
        });
  }

  Intent move(MoveFile call) {
    Place source = roots.removable(roots.locateEntry(call.source()));
    Place destination = roots.writable(roots.locateEntry(call.destination()));
    return new Intent(
        List.of(source, destination),
        plan -> {
          Survey surveyed = plan.survey(source, destination);
          if (call.destination().endsWith("/") && surveyed.kind() != Kind.DIRECTORY) {
            throw new Refusal(
                ErrorCode.INVALID_ARGUMENT,
                "The destination ends in /, but it is the new name and not a folder to move into.",
                "Give the whole new path, such as "
                    + call.destination()
                    + source.path().getFileName()
                    + ".");
          }
          plan.move(source, destination, surveyed);
          return new MoveFile.Result(
              source.path().toString(), destination.path().toString(), plan.id());
        });
  }

  Intent delete(DeleteFile call) {
    Place place = roots.removable(roots.locateEntry(call.path()));
    return new Intent(
        List.of(place),
        plan -> {
          Survey surveyed = plan.survey(place, null);
          String trashId = deletion.plan(plan, place, surveyed, call.recursive());
          if (trashId == null) {
            plan.destroy(place, surveyed);
          }
          return new DeleteFile.Result(
              place.path().toString(),
              surveyed.kind().type(),
              surveyed.entries(),
              surveyed.bytes(),
              trashId == null ? "permanent" : "trash",
              trashId != null,
              trashId,
              trashId == null ? null : plan.id());
        });
  }
}
