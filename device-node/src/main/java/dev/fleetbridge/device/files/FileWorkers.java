package dev.fleetbridge.device.files;

import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.calls.Capability;
import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.confinement.Root;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.files.journal.Changes;
import dev.fleetbridge.device.files.trash.Trash;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.policy.files.FilesystemPolicy;
import dev.fleetbridge.protocol.tools.files.DeleteFile;
import dev.fleetbridge.protocol.tools.files.FileTool;
import dev.fleetbridge.protocol.tools.files.ListChanges;
import dev.fleetbridge.protocol.tools.files.ListDeleted;
import dev.fleetbridge.protocol.tools.files.RestoreDeleted;
import dev.fleetbridge.runtime.Pools;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import org.apache.pekko.actor.typed.javadsl.ActorContext;

/** The files toolset of a device. Reads and changes have separate threads, so neither starves. */
public final class FileWorkers implements Capability<FileTool> {
  private static final int READ_THREADS =
      Math.clamp(Runtime.getRuntime().availableProcessors(), 4, 16);

  /** Changes mostly wait for the disk, and those that wait together share a flush. */
  private static final int CHANGE_THREADS = 16;

  private static final int QUEUED_CALLS = 1024;

  private final Roots roots;
  private final FilesystemPolicy policy;
  private final FileTools tools;
  private final List<String> warnings;
  private final ExecutorService reads = Pools.bounded("file-read", READ_THREADS, QUEUED_CALLS);
  private final ExecutorService changes =
      Pools.bounded("file-change", CHANGE_THREADS, QUEUED_CALLS);

  /** Never shut down, so that a change in progress at a stop can finish. Idle, it has no thread. */
  private final ExecutorService syncs = Pools.bounded("file-sync", CHANGE_THREADS, QUEUED_CALLS);

  private FileWorkers(DeviceSettings settings, Roots roots, InstantSource clock)
      throws IOException {
    this.roots = roots;
    policy = settings.policy().filesystem();
    tools = new FileTools(settings, roots, clock, syncs);
    warnings = tools.changes().recover();
  }

  /** Settles whatever a crash interrupted, then starts the workers. */
  public static FileWorkers start(ActorContext<Void> guardian, DeviceSettings settings, Roots roots)
      throws IOException {
    return start(guardian, settings, roots, InstantSource.system());
  }

  static FileWorkers start(
      ActorContext<Void> guardian, DeviceSettings settings, Roots roots, InstantSource clock)
      throws IOException {
    var workers = new FileWorkers(settings, roots, clock);
    guardian.spawn(
        FileKeeper.create(workers.tools, workers.changes, List.of(workers.reads, workers.changes)),
        "files");
    return workers;
  }

  /** The journalled way to change files, for other toolsets that write them. */
  public Changes changes() {
    return tools.changes();
  }

  public Trash trash() {
    return tools.trash();
  }

  @Override
  public Class<FileTool> tools() {
    return FileTool.class;
  }

  @Override
  public boolean offers(Class<? extends FileTool> tool) {
    boolean writable = !policy.writableRoots().isEmpty();
    if (tool.equals(ListDeleted.class) || tool.equals(RestoreDeleted.class)) {
      return writable && policy.delete() == FilesystemPolicy.Delete.TRASH;
    }
    if (tool.equals(DeleteFile.class)) {
      return writable && policy.delete() != FilesystemPolicy.Delete.DISABLED;
    }
    return writable
        || !(FileTool.Changing.class.isAssignableFrom(tool) || tool.equals(ListChanges.class));
  }

  @Override
  public void submit(FileTool call, Job job) {
    job.answerOn(call instanceof FileTool.Reading ? reads : changes, () -> tools.run(call, job));
  }

  @Override
  public List<Risk> risksOf(FileTool call, String caller) throws IOException {
    return tools.risksOf(call, caller);
  }

  @Override
  public List<String> describe() {
    var lines = new ArrayList<String>();
    for (Root root : roots.all()) {
      lines.add("Root " + root.path() + (root.writable() ? " is writable." : " is read-only."));
    }
    for (Root root : roots.missing()) {
      lines.add("Root " + root.path() + " is missing, or is no folder that can be shared.");
    }
    if (lines.isEmpty()) {
      lines.add(
          "No folder is shared. Add one with --root, or under filesystem.roots in device.yaml.");
    }
    if (!policy.writableRoots().isEmpty()) {
      lines.add(
          switch (policy.delete()) {
            case TRASH ->
                "Deleted items stay in the trash for " + policy.trash().keepDays() + " days.";
            case PERMANENT -> "Deletes are permanent.";
            case DISABLED -> "Deletes are disabled.";
          });
    }
    lines.addAll(warnings);
    return lines;
  }
}
