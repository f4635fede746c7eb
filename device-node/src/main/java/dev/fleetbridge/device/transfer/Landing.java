package dev.fleetbridge.device.transfer;

import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.confinement.Place;
import dev.fleetbridge.device.confinement.Root;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.Entry;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.device.disk.Stat;
import dev.fleetbridge.device.files.journal.Changes;
import dev.fleetbridge.device.files.journal.Content;
import dev.fleetbridge.device.files.journal.FileVersion;
import dev.fleetbridge.device.files.journal.Intent;
import dev.fleetbridge.device.files.journal.Plan;
import dev.fleetbridge.device.files.journal.Trees;
import dev.fleetbridge.device.files.trash.Trash;
import dev.fleetbridge.device.files.trash.TrashItem;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.policy.files.FilesystemPolicy;
import dev.fleetbridge.policy.files.PathRules;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Sha256;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.files.EntryType;
import dev.fleetbridge.protocol.tools.fleet.CopyFile;
import dev.fleetbridge.runtime.link.Pieces;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where copies arrive. One is put together in its root's trash and then restored from there, so
 * that it appears at once and its undo is a rename.
 */
final class Landing {
  private static final Logger LOG = LoggerFactory.getLogger(Landing.class);
  private static final String TOOL = ToolCatalog.of(CopyFile.class).name();

  /** Up to this size a file replaces another as an edit does: by one rename, keeping its owner. */
  private static final long REWRITTEN_BYTES = 16 << 20;

  private final Roots roots;
  private final Changes changes;
  private final Trash trash;
  private final FilesystemPolicy policy;

  /** Several devices can share a root, and each clears away only what it left itself. */
  private final String ownPrefix;

  private final String runPrefix;

  Landing(DeviceSettings settings, Roots roots, Changes changes, Trash trash) {
    this.roots = roots;
    this.changes = changes;
    this.trash = trash;
    policy = settings.policy().filesystem();
    ownPrefix =
        "partial-" + Sha256.hex(settings.name() + settings.home().folder()).substring(0, 16);
    runPrefix = Handles.create(ownPrefix);
  }

  Place placeOf(CopyFile call) throws DiskException {
    Place place = roots.writable(roots.locate(call.target()));
    if (!call.overwrite() && roots.stat(place) != null) {
      throw exists(place);
    }
    return roots.removable(place);
  }

  /** What can be told without the source's listing. */
  List<Risk> risksOf(CopyFile call) throws IOException {
    try {
      Place place = placeOf(call);
      Stat old = roots.stat(place);
      return risksAt(call, place, old != null && old.isFolder(), 0);
    } catch (DiskException e) {
      throw new Refusal(e.problem());
    }
  }

  /** Meets every refusal that can be foreseen, before the content is sent. */
  Staging prepare(CopyFile call, Place place, Manifest manifest, Job job) throws IOException {
    List<Risk> own = risksAt(call, place, manifest.isFolder(), manifest.keptBytes());
    long free = place.root().path().toFile().getUsableSpace();
    if (free > 0 && manifest.keptBytes() > free) {
      throw new DiskException(DiskException.Reason.FULL, place.path());
    }
    job.require(Stream.concat(own.stream(), manifest.risks().stream()).toList());
    return new Staging(trash.open(place.root()), Handles.create(runPrefix), manifest);
  }

  CopyFile.Result land(
      CopyFile call, Place place, Manifest manifest, Staging staging, String sha256, Job job)
      throws IOException, InterruptedException {
    EntryType type = manifest.isFolder() ? EntryType.DIRECTORY : EntryType.FILE;
    TrashItem item =
        trash.admit(
            staging.trash(),
            staging.name(),
            place,
            type,
            manifest.keptEntries(),
            manifest.keptBytes());
    Intent.Planner planner =
        plan -> {
          if (job.isCancelled()) {
            throw new Refusal(Pieces.CANCELLED);
          }
          Stat old = standingAt(call, place, manifest.isFolder());
          arrive(plan, place, old, item);
          Omissions leftOut = manifest.omissions();
          return new CopyFile.Result(
              place.path().toString(),
              type,
              manifest.keptFiles(),
              manifest.keptBytes(),
              sha256,
              old != null,
              leftOut.count(),
              leftOut.lines(),
              plan.id());
        };
    try {
      return (CopyFile.Result) changes.make(TOOL, new Intent(List.of(place), planner), job);
    } finally {
      trash.purge(item);
    }
  }

  /** Removes the partial copies of an earlier run. */
  void sweep() {
    for (Root root : roots.all().stream().filter(Root::writable).toList()) {
      try (Folder folder = roots.open(roots.recorded(root.path().resolve(PathRules.TRASH)))) {
        for (Entry entry : folder.list()) {
          if (entry.name().startsWith(ownPrefix) && !entry.name().startsWith(runPrefix)) {
            Trees.remove(folder, entry.name());
          }
        }
      } catch (DiskException e) {
        if (e.reason() != DiskException.Reason.MISSING) {
          LOG.warn("Partial copies could not be cleared away: {}", e.getMessage());
        }
      }
    }
  }

  private void arrive(Plan plan, Place place, @Nullable Stat old, TrashItem item)
      throws IOException {
    Place staged = roots.recorded(item.path());
    if (old != null && isRewrite(old, item.note().bytes())) {
      OpenFile fresh = roots.openFile(staged);
      plan.hold(fresh::close);
      try (OpenFile file = plan.openToChange(place)) {
        plan.replace(place, FileVersion.of(file, Content.of(file)), Content.of(fresh), old.mode());
      }
      return;
    }
    if (old != null) {
      setAside(plan, place, old);
      if (!old.isFolder()) {
        try (OpenFile file = roots.openFile(place);
            OpenFile fresh = roots.openFile(staged)) {
          Trees.keep(file.metadata(), fresh, place.path());
        }
      }
    }
    trash.takeOut(plan, item, place);
  }

  private List<Risk> risksAt(CopyFile call, Place place, boolean isFolder, long bytes)
      throws IOException {
    Intent.Planner planner =
        plan -> {
          Stat old = standingAt(call, place, isFolder);
          if (old != null && isRewrite(old, bytes)) {
            plan.openToChange(place).close();
          } else if (old != null) {
            setAside(plan, place, old);
          }
          plan.createFolders(place.parent());
          plan.touch(place, isFolder);
          return () -> "";
        };
    return changes.risksOf(new Intent(List.of(place), planner));
  }

  private boolean isRewrite(Stat old, long bytes) {
    long journalled = policy.journal().undoableBytes();
    return !old.isFolder() && Math.max(old.size(), bytes) <= Math.min(REWRITTEN_BYTES, journalled);
  }

  private void setAside(Plan plan, Place place, Stat old) throws IOException {
    if (!old.isFolder()) {
      plan.openToChange(place).close();
    } else if (policy.delete() == FilesystemPolicy.Delete.DISABLED) {
      throw new Refusal(
          ErrorCode.POLICY_DENIED,
          "This device deletes nothing, so the folder " + place.path() + " is not replaced.",
          "Copy to a new name.");
    }
    trash.put(plan, place, plan.survey(place, null));
  }

  /** What the copy would replace. */
  private @Nullable Stat standingAt(CopyFile call, Place place, boolean isFolder)
      throws DiskException {
    Stat old = roots.stat(place);
    if (old != null && !call.overwrite()) {
      throw exists(place);
    }
    if (old != null && old.isFolder() != isFolder) {
      throw new Refusal(
          isFolder ? ErrorCode.NOT_A_DIRECTORY : ErrorCode.NOT_A_FILE,
          "A file and a folder do not replace each other, so " + place.path() + " stays.",
          "To copy into a folder, end the destination with /.");
    }
    return old;
  }

  private static Refusal exists(Place place) {
    return new Refusal(
        ErrorCode.ALREADY_EXISTS,
        place.path() + " already exists, so nothing was copied.",
        "Choose another name, end it with / to copy into a folder, or ask to overwrite it.");
  }
}
