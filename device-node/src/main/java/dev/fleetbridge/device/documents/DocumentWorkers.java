package dev.fleetbridge.device.documents;

import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.calls.Capability;
import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.documents.parser.Parsers;
import dev.fleetbridge.device.files.FileWorkers;
import dev.fleetbridge.device.files.journal.Changes;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.protocol.tools.documents.DocumentTool;
import dev.fleetbridge.protocol.tools.documents.ReadDocument;
import dev.fleetbridge.runtime.Pools;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.javadsl.ActorContext;

/** The documents toolset of a device. */
public final class DocumentWorkers implements Capability<DocumentTool> {
  private static final int QUEUED_CALLS = 64;

  private final DevicePolicy policy;
  private final ExecutorService pool;
  private final DocumentTools tools;
  private final ActorRef<ParserKeeper.Command> keeper;

  private DocumentWorkers(
      ActorContext<Void> guardian, DeviceSettings settings, Roots roots, Changes changes) {
    policy = settings.policy();
    pool = Pools.bounded("documents", Parsers.PROCESSES, QUEUED_CALLS);
    var parsers = new Parsers(policy.documents(), settings.home().run());
    tools = new DocumentTools(roots, changes, parsers, policy.documents());
    Duration idle = Duration.ofSeconds(policy.documents().idleSeconds());
    keeper = guardian.spawn(ParserKeeper.create(parsers, pool, idle), "documents");
  }

  public static DocumentWorkers start(
      ActorContext<Void> guardian, DeviceSettings settings, Roots roots, FileWorkers files) {
    return new DocumentWorkers(guardian, settings, roots, files.changes());
  }

  @Override
  public Class<DocumentTool> tools() {
    return DocumentTool.class;
  }

  @Override
  public boolean offers(Class<? extends DocumentTool> tool) {
    return policy.documents().enabled()
        && (tool.equals(ReadDocument.class) || !policy.filesystem().writableRoots().isEmpty());
  }

  @Override
  public void submit(DocumentTool call, Job job) {
    job.answerOn(
        pool,
        () -> {
          try {
            return tools.run(call, job);
          } finally {
            keeper.tell(new ParserKeeper.Used());
          }
        });
  }

  @Override
  public List<Risk> risksOf(DocumentTool call) throws IOException {
    try {
      return tools.risksOf(call);
    } finally {
      keeper.tell(new ParserKeeper.Used());
    }
  }
}
