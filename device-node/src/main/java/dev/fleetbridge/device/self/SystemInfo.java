package dev.fleetbridge.device.self;

import dev.fleetbridge.device.calls.Capability;
import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.protocol.tools.fleet.GetSystemInfo;
import dev.fleetbridge.runtime.Pools;
import java.nio.file.Path;
import java.util.concurrent.Executor;
import oshi.hardware.GlobalMemory;

/** Serves get_system_info. */
public final class SystemInfo implements Capability<GetSystemInfo> {
  private final SelfReport report;
  private final Executor pool = Pools.bounded("system-info", 2, 256);

  public SystemInfo(SelfReport report) {
    this.report = report;
  }

  @Override
  public Class<GetSystemInfo> tools() {
    return GetSystemInfo.class;
  }

  @Override
  public boolean offers(Class<? extends GetSystemInfo> tool) {
    return true;
  }

  @Override
  public void submit(GetSystemInfo call, Job job) {
    job.answerOn(pool, this::gather);
  }

  private GetSystemInfo.Result gather() {
    var machine = new oshi.SystemInfo();
    GlobalMemory memory = machine.getHardware().getMemory();
    return new GetSystemInfo.Result(
        SelfReport.hostname(),
        System.getProperty("os.name"),
        System.getProperty("os.version"),
        System.getProperty("os.arch"),
        Runtime.version().toString(),
        System.getProperty("user.name"),
        Runtime.getRuntime().availableProcessors(),
        memory.getTotal(),
        memory.getAvailable(),
        machine.getOperatingSystem().getSystemUptime(),
        report.roots().stream()
            .map(SystemInfo::diskOf)
            .filter(disk -> disk.totalBytes() > 0)
            .toList(),
        report.policyLines());
  }

  private static GetSystemInfo.Disk diskOf(String root) {
    var folder = Path.of(root).toFile();
    return new GetSystemInfo.Disk(root, folder.getTotalSpace(), folder.getUsableSpace());
  }
}
