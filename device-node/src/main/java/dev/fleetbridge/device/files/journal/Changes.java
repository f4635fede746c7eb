package dev.fleetbridge.device.files.journal;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.confinement.Root;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.policy.files.FilesystemPolicy;
import dev.fleetbridge.policy.files.PathRules;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one way in which tools change files. Any toolset can bring it an {@link Intent}. */
public final class Changes {
  private static final Logger LOG = LoggerFactory.getLogger(Changes.class);

  private final String device;
  private final Roots roots;
  private final FilesystemPolicy policy;
  private final Journal journal;
  private final Executor syncs;
  private final PathLocks locks = new PathLocks();
  private final Semaphore largePlans = new Semaphore(1);

  /** The journal is synced on {@code syncs} while a file is, so that the two share a disk flush. */
  public Changes(DeviceSettings settings, Roots roots, Journal journal, Executor syncs) {
    device = settings.name();
    policy = settings.policy().filesystem();
    this.roots = roots;
    this.journal = journal;
    this.syncs = syncs;
  }

  /** Plans the change, has its risks approved, and makes it: all of it or none. */
  public ToolResult make(String tool, Intent intent, Job job)
      throws IOException, InterruptedException {
    List<String> held = locks.acquire(intent.places());
    try (Plan plan = newPlan()) {
      ToolResult result = intent.planner().plan(plan);
      plan.requireUndoable();
      if (plan.isRehearsal()) {
        return result;
      }
      job.require(plan.risks(), new PlanDiff(roots, plan)::render);
      if (plan.touchesProtected()) {
        roots.approved().announce();
      }
      for (Plan.Action preparation : plan.preparations()) {
        preparation.run();
      }
      if (!plan.steps().isEmpty()) {
        carryOut(plan, tool, job.caller());
      }
      return result;
    } finally {
      locks.release(held);
    }
  }

  /** What {@link #make} would ask approval for. Nothing is changed. */
  public List<Risk> risksOf(Intent intent) throws IOException {
    try (Plan plan = newPlan()) {
      intent.planner().plan(plan);
      plan.requireUndoable();
      return plan.isRehearsal() ? List.of() : plan.risks();
    }
  }

  /**
   * Settles the changes that a crash cut off. Call it before serving anything.
   *
   * @return a sentence for each one that could not be settled
   */
  public List<String> recover() throws IOException {
    var stuck = new ArrayList<String>();
    for (ChangeName name : journal.unfinished().reversed()) {
      try (FileChannel channel = FileChannel.open(journal.pathOf(name), READ, WRITE)) {
        if (channel.tryLock() != null) {
          stuck.addAll(settle(name, ChangeFile.read(journal.pathOf(name), channel)));
        }
      } catch (NoSuchFileException | OverlappingFileLockException stillRunning) {
        LOG.debug("{} belongs to a running device", name.key());
      } catch (IOException | Refusal failure) {
        stuck.add(
            "An interrupted change (%s) could not be rolled back, and is tried again at the next start: %s"
                .formatted(journal.pathOf(name), failure.getMessage()));
      }
    }
    return stuck;
  }

  Site siteOf(String changeId) {
    return new Site(
        roots, PathRules.TEMPORARY + Handles.keyOf(changeId), policy.maxDeleteEntries());
  }

  private Plan newPlan() {
    return new Plan(Handles.create(device), roots, policy, largePlans);
  }

  private List<String> settle(ChangeName name, @Nullable ChangeFile change) throws IOException {
    if (change == null) {
      journal.discard(name);
      return List.of();
    }
    for (Step step : change.steps()) {
      for (String path : step.paths()) { // On an unplugged drive, nothing can be told yet.
        Root root = roots.recorded(Path.of(path)).root();
        roots.existing(roots.recorded(root.path()));
      }
    }
    if (Rollback.wasMade(change, siteOf(change.id()))) {
      journal.finish(name, change.size());
      return List.of();
    }
    return takeBack(change, name, change.begun() - 1);
  }

  private List<String> takeBack(ChangeFile change, ChangeName name, int uncertain)
      throws IOException {
    List<String> left = Rollback.takeBack(change, siteOf(change.id()), uncertain);
    journal.discard(name);
    return left;
  }

  private void carryOut(Plan plan, String tool, String caller) throws IOException {
    ChangeName name = journal.newName(caller, plan.id(), plan.undoes());
    var header =
        new ChangeFile.Header(ChangeFile.FORMAT, plan.id(), tool, plan.undoes(), plan.steps());
    // File systems keep a new name with its file's own sync. Where a lost name could leave a change
    // half made, that is not taken on trust.
    boolean severalSteps = plan.steps().size() > 1;
    try (ChangeFile change = ChangeFile.create(journal.pathOf(name), header)) {
      if (severalSteps) {
        journal.syncNames();
      }
      runSteps(plan, change, name);
      journal.finish(name, change.size());
      if (severalSteps) {
        journal.syncNames();
      }
    }
  }

  private void runSteps(Plan plan, ChangeFile change, ChangeName name) throws IOException {
    Site site = siteOf(plan.id());
    var log = new ChangeLog(change, syncs);
    int index = 0;
    try {
      for (; index < plan.steps().size(); index++) {
        plan.steps().get(index).run(site, plan.contents().get(index), log);
      }
    } catch (IOException | RuntimeException | Error failure) {
      List<String> left;
      try {
        left = takeBack(change, name, index);
      } catch (IOException | Refusal stuck) {
        left = List.of(stuck.getMessage() + " The device finishes the rollback at its next start.");
      }
      if (!left.isEmpty()) {
        throw new Refusal(
            ErrorCode.OUTCOME_UNKNOWN,
            "The change failed (%s) and could not be fully taken back. %s"
                .formatted(failure.getMessage(), String.join(" ", left)),
            "Look at those files before you try again.");
      }
      throw failure;
    }
  }
}
