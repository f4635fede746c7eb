package dev.fleetbridge.gateway.calls;

import com.google.protobuf.ByteString;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.protocol.tools.Replies;
import dev.fleetbridge.protocol.tools.fleet.GroupedResults;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Folds the replies of many devices into one. */
final class Grouping {
  private static final int MAX_STRUCTURED_BYTES = 4 * 1024 * 1024;

  private static final String ANY_DEVICE = "DEVICE";
  private static final Set<ErrorCode> MAY_HAVE_RUN =
      Set.of(ErrorCode.STILL_RUNNING, ErrorCode.OUTCOME_UNKNOWN);

  private record Answer(ByteString body, @Nullable Problem error) {}

  private Grouping() {}

  static Reply of(String id, Map<String, Reply> byDevice, boolean structured) {
    var alike = new LinkedHashMap<Answer, List<String>>();
    byDevice.forEach(
        (device, reply) ->
            alike.computeIfAbsent(answerOf(device, reply, id), _ -> new ArrayList<>()).add(device));
    var groups = new ArrayList<GroupedResults.Group>();
    long bytes = 0;
    for (var entry : alike.entrySet()) {
      bytes += entry.getKey().body().size();

      groups.add(
          groupOf(entry.getKey(), entry.getValue(), structured, bytes <= MAX_STRUCTURED_BYTES));
    }
    // Failures come first, so that no limit on the reply can hide them.
    groups.sort(
        Comparator.comparing((GroupedResults.Group group) -> group.error() == null)
            .thenComparingInt(group -> -group.devices().size()));
    int succeeded = (int) byDevice.values().stream().filter(reply -> !reply.hasFailure()).count();
    var results =
        new GroupedResults(byDevice.size(), succeeded, Handles.onDevice(id, ANY_DEVICE), groups);
    // A caller that reads only the code must not take a call that may have run for one that did
    // not.
    Problem first =
        groups.stream()
            .map(GroupedResults.Group::error)
            .filter(error -> error != null && MAY_HAVE_RUN.contains(error.code()))
            .findFirst()
            .orElse(groups.getFirst().error());
    return succeeded == 0 && first != null
        ? new Problem(
                first.code(),
                results.render(),
                "No device succeeded. Each answer above says what to do.")
            .toReply(id)
        : Replies.of(id, results, structured);
  }

  private static Answer answerOf(String device, Reply reply, String id) {
    if (!reply.hasFailure()) {
      return new Answer(
          reply.getImagesCount() == 0 ? reply.getBody() : ByteString.EMPTY,
          reply.getImagesCount() == 0 ? null : picture());
    }
    Problem problem = Problem.of(reply.getFailure());
    // The heading names the device, and leaving it out lets equal failures share one.
    String message =
        problem.message().startsWith(device + " ")
            ? "It" + problem.message().substring(device.length())
            : problem.message();
    return new Answer(
        ByteString.EMPTY,
        new Problem(
            problem.code(),
            message,
            problem
                .remedy()
                .replace(
                    Handles.onDevice(id, device),
                    Handles.onDevice(id, ANY_DEVICE) + " (DEVICE is its name)")));
  }

  private static GroupedResults.Group groupOf(
      Answer answer, List<String> devices, boolean structured, boolean fits) {
    if (answer.error() != null) {
      return new GroupedResults.Group(devices, null, null, answer.error());
    }
    if (!structured) {
      return new GroupedResults.Group(devices, answer.body().toStringUtf8(), null, null);
    }
    try {
      return fits
          ? new GroupedResults.Group(devices, null, Json.parse(answer.body().toByteArray()), null)
          : new GroupedResults.Group(
              devices,
              "It succeeded, and its result is left out for size. Select fewer devices.",
              null,
              null);
    } catch (Refusal notJson) {
      return new GroupedResults.Group(devices, null, null, notJson.problem());
    }
  }

  private static Problem picture() {
    return new Problem(
        ErrorCode.UNSUPPORTED,
        "The result is an image, which a call on several devices cannot return.",
        "Make the call on one device.");
  }
}
