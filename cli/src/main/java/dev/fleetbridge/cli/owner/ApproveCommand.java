package dev.fleetbridge.cli.owner;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.cli.GatewayClient;
import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.gateway.owner.OwnerRequest;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Let a waiting call run once.")
public final class ApproveCommand implements Callable<Integer> {
  private static final Pattern TIME = Pattern.compile("(\\d{1,7})([smhd])");
  private static final Map<String, Long> SECONDS =
      Map.of("s", 1L, "m", 60L, "h", 3600L, "d", 86_400L);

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
            new OwnerRequest.Approve(id, time == null ? null : seconds(time)), false));
  }

  private static Long seconds(String time) {
    Matcher parts = TIME.matcher(time);
    if (!parts.matches()) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          Names.quote(time) + " is not a length of time.",
          "Write a number and s, m, h or d, such as 30m.");
    }
    return Long.parseLong(parts.group(1)) * requireNonNull(SECONDS.get(parts.group(2)));
  }
}
