package dev.fleetbridge.cli.owner;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Visible;
import dev.fleetbridge.runtime.audit.AuditQuery;
import dev.fleetbridge.runtime.audit.AuditReader;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.control.ControlAnswer;
import java.io.IOException;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Show recent activity: the gateway's log, or on a device its own.")
public final class AuditCommand implements Callable<Integer> {
  private static final int MAX_LIMIT = 1_000_000;

  @Option(names = "--json", description = "Print a JSON array.")
  private boolean json;

  @Option(
      names = {"-n", "--limit"},
      paramLabel = "N",
      description = "How many records (100).")
  private int limit = 100;

  @Option(names = "--log", paramLabel = "LOG", description = "gateway or device.")
  private @Nullable Log log;

  @Option(names = "--device", paramLabel = "NAME", description = "Only this device.")
  private @Nullable String device;

  @Option(names = "--tool", paramLabel = "NAME", description = "Only this tool.")
  private @Nullable String tool;

  @Option(names = "--caller", paramLabel = "NAME", description = "Only this token.")
  private @Nullable String caller;

  @Option(names = "--request", paramLabel = "ID", description = "Only this request id.")
  private @Nullable String request;

  private enum Log {
    GATEWAY,
    DEVICE
  }

  public AuditCommand() {}

  @Override
  public Integer call() throws IOException {
    if (limit < 1 || limit > MAX_LIMIT) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "--limit must be from 1 to " + MAX_LIMIT + ".",
          "For more, read the files under audit/ in the home folder.");
    }
    Home home = Home.fromEnvironment();
    String name = Names.of(requireNonNullElse(log, home.hasGateway() ? Log.GATEWAY : Log.DEVICE));
    var wanted =
        new AuditQuery(null, caller, device, tool, null, request, null, null, null, false, true);
    List<JsonNode> records = AuditReader.newest(home.audit(), name, limit, wanted::matches);
    String text =
        json
            ? Json.tree(records).toString()
            : records.stream().map(AuditCommand::line).collect(joining("\n"));
    return Terminal.show(
        new ControlAnswer(
            true, text, records.isEmpty() ? "No such records in " + home.audit() + "." : ""));
  }

  private static String line(JsonNode record) {
    var line =
        new StringJoiner("  ").add(record.path("time").asText().replaceFirst("\\.\\d+Z", "Z"));
    for (String field :
        List.of(
            "event", "caller", "device", "tool", "outcome", "arguments", "detail", "request_id")) {
      JsonNode value = record.path(field);
      if (!value.isMissingNode()) {
        line.add(value.isTextual() ? value.textValue() : value.toString());
      }
    }
    return Visible.escape(line.toString());
  }
}
