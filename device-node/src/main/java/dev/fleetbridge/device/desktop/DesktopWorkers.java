package dev.fleetbridge.device.desktop;

import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.WhenStopped;
import dev.fleetbridge.device.calls.Capability;
import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.protocol.tools.desktop.DesktopTool;
import dev.fleetbridge.protocol.tools.desktop.ListWindows;
import dev.fleetbridge.protocol.tools.desktop.MediaInventory;
import dev.fleetbridge.runtime.Pools;
import java.util.List;
import java.util.concurrent.ExecutorService;
import org.apache.pekko.actor.typed.javadsl.ActorContext;

/** Answers the desktop toolset. Each tool is off until device.yaml enables it. */
public final class DesktopWorkers implements Capability<DesktopTool> {
  private static final int QUEUED_CALLS = 16;

  private final DevicePolicy policy;
  private final ExecutorService pool = Pools.bounded("desktop", 1, QUEUED_CALLS);

  private DesktopWorkers(DevicePolicy policy) {
    this.policy = policy;
  }

  public static DesktopWorkers start(ActorContext<Void> guardian, DeviceSettings settings) {
    var workers = new DesktopWorkers(settings.policy());
    WhenStopped.run(guardian, "desktop", workers.pool::shutdownNow);
    return workers;
  }

  @Override
  public Class<DesktopTool> tools() {
    return DesktopTool.class;
  }

  @Override
  public boolean offers(Class<? extends DesktopTool> tool) {
    return tool == ListWindows.class ? policy.desktop().observe() : policy.media().discover();
  }

  @Override
  public void submit(DesktopTool call, Job job) {
    job.answerOn(
        pool,
        () ->
            switch (call) {
              case ListWindows _ -> VisibleWindows.list();
              case MediaInventory _ -> MediaDevices.count();
            });
  }

  @Override
  public List<String> describe() {
    return policy.desktop().observe() ? List.of("Window titles can be listed.") : List.of();
  }
}
