package dev.fleetbridge.protocol.tools.fleet;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one call gave on many devices. Devices that answered alike share a group. */
public record GroupedResults(int devices, int succeeded, List<Group> groups) implements ToolResult {
  private static final int MAX_NAMES = 100;
  private static final int LEAST_CHARS_PER_GROUP = 200;

  /**
   * One answer, as text, as a structured result or as an error.
   *
   * @param callId the call on the first of the devices
   */
  public record Group(
      List<String> devices,
      String callId,
      @Nullable String text,
      @Nullable JsonNode result,
      @Nullable Problem error) {
    String body() {
      return error != null ? error.render() : requireNonNullElse(text, "");
    }

    String heading() {
      String more =
          devices.size() > MAX_NAMES ? " and " + (devices.size() - MAX_NAMES) + " more" : "";
      return "\n== " + devices.stream().limit(MAX_NAMES).collect(joining(", ")) + more + "\n";
    }
  }

  @Override
  public String render() {
    var text =
        new StringBuilder(
            "%d devices: %d succeeded, %d did not"
                .formatted(devices, succeeded, devices - succeeded));
    int share = shareOfEach();
    for (int i = 0; i < groups.size(); i++) {
      if (text.length() > Limits.REPLY_CHARS) {
        return text
            + "\n[%d more different answers left out. Select fewer devices.]"
                .formatted(groups.size() - i);
      }
      Group group = groups.get(i);
      String body = group.body().stripTrailing();
      text.append(group.heading()).append(body.length() <= share ? body : cut(body, share, group));
    }
    return text.toString();
  }

  /** The longest that any one answer may be, so that short ones leave their room to long ones. */
  private int shareOfEach() {
    int room =
        Limits.REPLY_CHARS
            - groups.stream()
                .mapToInt(group -> group.heading().length() + LEAST_CHARS_PER_GROUP)
                .sum();
    int[] lengths = groups.stream().mapToInt(group -> group.body().length()).sorted().toArray();
    for (int i = 0; i < lengths.length; i++) {
      if (lengths[i] > room / (lengths.length - i)) {
        return Math.max(LEAST_CHARS_PER_GROUP, room / (lengths.length - i));
      }
      room -= lengths[i];
    }
    return Limits.REPLY_CHARS;
  }

  private static String cut(String body, int chars, Group group) {
    int end = body.offsetByCodePoints(chars, -1);
    return body.substring(0, end)
        + "\n[%d characters left out. Repeat a read on that device alone; for a change, get_call_result call_id=%s]"
            .formatted(body.length() - end, group.callId());
  }
}
