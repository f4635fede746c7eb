package dev.fleetbridge.cli.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.cli.GatewayClient;
import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.control.ControlAnswer;
import dev.fleetbridge.runtime.link.Pieces;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = {
      "Copy a file or folder between devices, and wait for the end.",
      "It acts as $FLEETBRIDGE_TOKEN, or else as a built-in token with the default scopes."
    })
public final class CpCommand implements Callable<Integer> {
  private static final Pattern GOES_ON =
      Pattern.compile("(?s)(?:STILL_RUNNING|OUTCOME_UNKNOWN): .*call_id (\\S+_[0-9a-f]{16})\\b.*");
  private static final Duration OFFLINE_PAUSE = Duration.ofMillis(500);

  @Parameters(index = "0", paramLabel = "DEVICE:SOURCE")
  private String source;

  @Parameters(
      index = "1",
      paramLabel = "DEVICE:DESTINATION",
      description = "The copy's path, or its folder if it ends in /.")
  private String destination;

  @Option(names = "--overwrite", description = "Replace what is there. Folders are not merged.")
  private boolean overwrite;

  @Option(names = "--json", description = "Print the result as JSON.")
  private boolean json;

  /** The copy's id, once it has outlasted its first reply. */
  private volatile @Nullable String callId;

  public CpCommand() {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    ObjectNode arguments = Json.object().put("overwrite", overwrite);
    name(arguments, "source", source);
    name(arguments, "destination", destination);
    ToolSession.Answer answer;
    try (var bar = ProgressBar.onTerminal();
        var session = ToolSession.open(json, bar::show)) {
      var onInterrupt = new Thread(() -> cancel(session));
      Runtime.getRuntime().addShutdownHook(onInterrupt);
      answer = awaitEnd(session, session.call("copy_file", arguments));
    }
    return Terminal.show(
        answer.failed()
            ? ControlAnswer.of(answer.problem(), json)
            : ControlAnswer.of(answer.text()));
  }

  private ToolSession.Answer awaitEnd(ToolSession session, ToolSession.Answer first)
      throws IOException, InterruptedException {
    ToolSession.Answer answer = first;
    long heardAt = System.nanoTime();
    while (answer.failed()) {
      Matcher goesOn = GOES_ON.matcher(answer.text());
      if (goesOn.matches()) {
        callId = goesOn.group(1);
        heardAt = System.nanoTime();
      } else if (callId != null && Pieces.PASSING.contains(answer.problem().code())) {
        if (System.nanoTime() - heardAt > Pieces.RESUME_LIMIT.toNanos()) {
          return first;
        }
        Thread.sleep(OFFLINE_PAUSE);
      } else {
        break;
      }
      answer = session.call("get_call_result", Json.object().put("call_id", callId));
    }
    return answer;
  }

  /** Ctrl-C ends the copy as well as the command. */
  private void cancel(ToolSession session) {
    try {
      if (session.cancel() && callId != null) {
        GatewayClient.call(
            "get_call_result",
            Map.of("call_id", callId, "cancel", "true", "wait_seconds", "2"),
            false);
      }
    } catch (IOException | Refusal gatewayGone) {
      Terminal.guide("The gateway could not be told to stop the copy.");
    }
  }

  private static void name(ObjectNode arguments, String end, String word) {
    int colon = word.indexOf(':');
    if (colon < 0 || !Names.isPlain(word.substring(0, colon))) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          Names.quote(word) + " names no device.",
          "Write DEVICE:PATH, such as local:notes.txt. `fleetbridge devices` lists them.");
    }
    String path = word.substring(colon + 1);
    arguments.put(end + "_device", word.substring(0, colon)).put(end, path.isEmpty() ? "./" : path);
  }
}
