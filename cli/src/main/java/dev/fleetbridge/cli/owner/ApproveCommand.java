package dev.fleetbridge.cli.owner;

import dev.fleetbridge.cli.GatewayClient;
import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.gateway.owner.OwnerRequest;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Let a waiting call run once.")
public final class ApproveCommand implements Callable<Integer> {

  @Parameters(paramLabel = "ID")
  private String id;

  @Option(
      names = "--for",
      paramLabel = "TIME",
      description =
          "Allow exactly that call any number of times for this long, such as 30m or 8h. `deny ID` takes it back.")
  private @Nullable String time;

  public ApproveCommand() {}

  @Override
  public Integer call() throws Exception {
    return Terminal.show(
        GatewayClient.asOwner(
            new OwnerRequest.Approve(id, time == null ? null : Times.seconds(time)), false));
  }
}
