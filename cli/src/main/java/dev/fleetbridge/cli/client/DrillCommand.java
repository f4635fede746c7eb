package dev.fleetbridge.cli.client;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.cli.GatewayClient;
import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.protocol.tools.fleet.ListDevices;
import dev.fleetbridge.runtime.Failures;
import dev.fleetbridge.runtime.control.ControlAnswer;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Probe every device end to end, as a client would.",
      "Exits 0 if all are ready, 1 if any is not, and 2 if the drill could not run."
    })
public final class DrillCommand implements Callable<Integer> {
  private static final int COULD_NOT_RUN = 2;
  private static final int WIDTH = 16;

  @Option(
      names = "--device",
      paramLabel = "NAME",
      description = "Only this device. Repeat it for more.")
  private Set<String> only = new LinkedHashSet<>();

  @Option(names = "--write", description = "Also write a small file, read it back and undo it.")
  private boolean write;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  public DrillCommand() {}

  @Override
  public Integer call() throws InterruptedException {
    try (ExecutorService probes = Executors.newFixedThreadPool(WIDTH)) {
      List<Callable<DeviceDrill.Report>> drills =
          devices().stream()
              .<Callable<DeviceDrill.Report>>map(device -> new DeviceDrill(device, write)::run)
              .toList();
      List<DeviceDrill.Report> reports =
          probes.invokeAll(drills).stream().map(Future::resultNow).toList();
      boolean ready = reports.stream().allMatch(DeviceDrill.Report::ready);
      String text =
          json
              ? Json.object().put("ready", ready).set("devices", Json.tree(reports)).toString()
              : reports.stream().map(DeviceDrill.Report::render).collect(joining("\n"));
      return Terminal.show(new ControlAnswer(ready, text, ready ? "Ready." : "Not ready."));
    } catch (IOException | Refusal failure) {
      Terminal.show(ControlAnswer.of(Failures.problemOf(failure), json));
      return COULD_NOT_RUN;
    }
  }

  private List<ListDevices.Entry> devices() throws IOException {
    List<ListDevices.Entry> all =
        Shapes.read(ListDevices.Result.class, GatewayClient.result("list_devices", Map.of()))
            .devices();
    List<ListDevices.Entry> chosen =
        all.stream().filter(device -> only.isEmpty() || only.contains(device.device())).toList();
    if (chosen.isEmpty() || chosen.size() < only.size()) {
      throw new Refusal(
          ErrorCode.UNKNOWN_DEVICE,
          only.isEmpty()
              ? "There is no device to probe."
              : "Not all of these are devices: " + String.join(", ", only) + ".",
          "`fleetbridge devices` lists them.");
    }
    return chosen;
  }
}
