package dev.fleetbridge.device.files;

import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.files.editing.Editor;
import dev.fleetbridge.device.files.journal.Changes;
import dev.fleetbridge.device.files.journal.History;
import dev.fleetbridge.device.files.journal.Intent;
import dev.fleetbridge.device.files.journal.Journal;
import dev.fleetbridge.device.files.patch.Patcher;
import dev.fleetbridge.device.files.reading.Inspector;
import dev.fleetbridge.device.files.reading.Listing;
import dev.fleetbridge.device.files.reading.Reader;
import dev.fleetbridge.device.files.trash.Deletion;
import dev.fleetbridge.device.files.trash.Trash;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.policy.files.FilesystemPolicy;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.ToolResult;
import dev.fleetbridge.protocol.tools.files.ApplyPatch;
import dev.fleetbridge.protocol.tools.files.CreateDirectory;
import dev.fleetbridge.protocol.tools.files.DeleteFile;
import dev.fleetbridge.protocol.tools.files.EditBlock;
import dev.fleetbridge.protocol.tools.files.FileTool;
import dev.fleetbridge.protocol.tools.files.GetFileInfo;
import dev.fleetbridge.protocol.tools.files.ListChanges;
import dev.fleetbridge.protocol.tools.files.ListDeleted;
import dev.fleetbridge.protocol.tools.files.ListDirectory;
import dev.fleetbridge.protocol.tools.files.MoveFile;
import dev.fleetbridge.protocol.tools.files.ReadFile;
import dev.fleetbridge.protocol.tools.files.ReadMultipleFiles;
import dev.fleetbridge.protocol.tools.files.RestoreDeleted;
import dev.fleetbridge.protocol.tools.files.UndoChange;
import dev.fleetbridge.protocol.tools.files.WriteFile;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.Executor;

/** The work behind each file tool. Every method blocks. */
final class FileTools {
  private final Roots roots;
  private final FilesystemPolicy policy;
  private final Journal journal;
  private final Changes changes;
  private final Trash trash;
  private final History history;
  private final Reader reader;
  private final Inspector inspector;
  private final Editor editor;
  private final Mover mover;
  private final Patcher patcher;

  FileTools(DeviceSettings settings, Roots roots, InstantSource clock, Executor syncs) {
    this.roots = roots;
    policy = settings.policy().filesystem();
    journal = new Journal(settings.home(), policy.journal(), clock);
    changes = new Changes(settings, roots, journal, syncs);
    trash = new Trash(settings, roots, clock);
    history = new History(roots, journal, changes);
    reader = new Reader(roots);
    inspector = new Inspector(roots);
    editor = new Editor(roots, policy);
    var deletion = new Deletion(policy.delete(), trash);
    mover = new Mover(roots, deletion);
    patcher = new Patcher(roots, deletion, policy);
  }

  Trash trash() {
    return trash;
  }

  Changes changes() {
    return changes;
  }

  ToolResult run(FileTool call, Job job) throws IOException, InterruptedException {
    try {
      return switch (call) {
        case FileTool.Reading reading -> read(reading, job);
        case FileTool.Changing changing ->
            changes.make(
                ToolCatalog.of(call.getClass()).name(), intentOf(changing, job.caller()), job);
      };
    } catch (DiskException failure) {
      throw new Refusal(failure.problem());
    }
  }

  List<Risk> risksOf(FileTool call, String caller) throws IOException {
    try {
      return switch (call) {
        case FileTool.Changing changing -> changes.risksOf(intentOf(changing, caller));
        case FileTool.Reading reading -> {
          pathsOf(reading).forEach(roots::locate);
          yield List.of();
        }
      };
    } catch (DiskException failure) {
      throw new Refusal(failure.problem());
    }
  }

  /** Drops what has outlived its retention. */
  void sweep() throws IOException {
    journal.sweep();
    trash.sweep();
  }

  private ToolResult read(FileTool.Reading call, Job job) throws IOException {
    return switch (call) {
      case ReadFile read -> reader.read(read);
      case ReadMultipleFiles read -> reader.readAll(read);
      case ListDirectory list ->
          Listing.of(roots, list, policy.maxListEntries(), list.details() || job.isStructured());
      case GetFileInfo info -> inspector.inspect(info);
      case ListDeleted list -> trash.list(list);
      case ListChanges list -> history.list(list, job.caller());
    };
  }

  private Intent intentOf(FileTool.Changing call, String caller) throws IOException {
    return switch (call) {
      case WriteFile write -> editor.write(write);
      case EditBlock edit -> editor.edit(edit);
      case ApplyPatch patch -> patcher.patch(patch);
      case CreateDirectory create -> mover.createDirectory(create);
      case MoveFile move -> mover.move(move);
      case DeleteFile delete -> mover.delete(delete);
      case RestoreDeleted restore -> trash.restore(restore);
      case UndoChange undo -> history.undo(undo, caller);
    };
  }

  /** The paths whose refusal would fail a whole call. */
  private static List<String> pathsOf(FileTool.Reading call) {
    return switch (call) {
      case ReadFile read -> List.of(read.path());
      case ListDirectory list -> List.of(list.path());
      case GetFileInfo info -> List.of(info.path());
      case ReadMultipleFiles _, ListDeleted _, ListChanges _ -> List.of();
    };
  }
}
