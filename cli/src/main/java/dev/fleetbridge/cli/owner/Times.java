package dev.fleetbridge.cli.owner;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as the owner writes them: 90s, 30m, 8h, 7d. */
final class Times {
  private static final Pattern TIME = Pattern.compile("(\\d{1,7})([smhd])");
  private static final Map<String, Long> SECONDS =
      Map.of("s", 1L, "m", 60L, "h", 3600L, "d", 86_400L);

  private Times() {}

  static Long seconds(String time) {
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
