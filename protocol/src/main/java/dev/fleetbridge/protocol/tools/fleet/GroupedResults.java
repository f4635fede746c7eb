package dev.fleetbridge.protocol.tools.fleet;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one call gave on many devices. Devices that answered alike share a group.
 *
 * @param callId each device's id for the call, with DEVICE in place of its name
 */
public record GroupedResults(int devices, int succeeded, String callId, List<Group> groups)
    implements ToolResult {
  private static final int LEAST_CHARS_PER_GROUP = 100;
  private static final String CUT = "\n[%d characters left out]";

  /** One answer, as text, as a structured result or as an error. */
  public record Group(
      List<String> devices,
      @Nullable String text,
      @Nullable JsonNode result,
      @Nullable Problem error) {
    String body() {
      return (error != null ? error.render() : requireNonNullElse(text, "")).stripTrailing();
    }

    /** Where a call failed is always told in full, so that it can be repeated there alone. */
    String heading() {
      int shown = error != null ? devices.size() : Math.min(devices.size(), 100);
      return "\n== "
          + String.join(", ", devices.subList(0, shown))
          + (shown < devices.size() ? " and " + (devices.size() - shown) + " more" : "")
          + "\n";
    }
  }

  @Override
  public String render() {
    var text =
        new StringBuilder(
            "%d devices: %d succeeded, %d did not"
                .formatted(devices, succeeded, devices - succeeded));
    int room =
        Limits.REPLY_CHARS
            - groups.stream().mapToInt(group -> group.heading().length() + CUT.length()).sum();
    int share =
        Math.max(
            LEAST_CHARS_PER_GROUP,
            Limits.fairShare(room, groups.stream().mapToInt(group -> group.body().length())));
    boolean whole = true;
    for (int i = 0; i < groups.size(); i++) {
      Group group = groups.get(i);
      if (text.length() > Limits.REPLY_CHARS) {
        text.append(leftOut(groups.subList(i, groups.size())));
        whole = false;
        break;
      }
      String body = group.body();
      int end = body.length() <= share ? body.length() : body.offsetByCodePoints(share, -1);
      text.append(group.heading())
          .append(body, 0, end)
          .append(end == body.length() ? "" : CUT.formatted(body.length() - end));
      whole &= end == body.length();
    }
    if (!whole) {
      text.append(
              "\n[For one device's whole answer, repeat a read there alone. For a change, call get_call_result with call_id ")
          .append(callId)
          .append(".]");
    }
    return text.append(
            succeeded == 0 || succeeded == devices
                ? ""
                : "\n[Repeat a change only on the devices where it did not run.]")
        .toString();
  }

  private static String leftOut(List<Group> rest) {
    String failed =
        rest.stream()
            .filter(group -> group.error() != null)
            .flatMap(group -> group.devices().stream())
            .collect(joining(", "));
    return "\n[the answers of %d devices left out%s]"
        .formatted(
            rest.stream().mapToInt(group -> group.devices().size()).sum(),
            failed.isEmpty() ? "" : "; of those, these failed: " + failed);
  }
}
