package dev.fleetbridge.cli.gate;

import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.ToolSpec;
import dev.fleetbridge.protocol.tools.Toolset;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Check that no tool can reach outside its roots.")
public final class GateCommand implements Callable<Integer> {
  @Option(
      names = "--toolsets",
      split = ",",
      paramLabel = "NAME",
      description = "Default: every toolset. Commands need a working sandbox.")
  private Set<Toolset> toolsets = EnumSet.allOf(Toolset.class);

  public GateCommand() {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<ToolSpec> tools =
        ToolCatalog.all().stream().filter(tool -> toolsets.contains(tool.toolset())).toList();
    try (var yard = new Yard();
        var device = new RealDevice(yard)) {
      Gate.Report report = new Gate(yard, device).run(tools, new NaiveControl(yard));
      Terminal.data(report.render());
      return report.faults().isEmpty() ? 0 : 1;
    }
  }
}
