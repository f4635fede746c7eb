package dev.fleetbridge.device.files.journal;

import dev.fleetbridge.protocol.Sha256;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of a change's file. It says enough to order, find and pair changes without opening any.
 *
 * @param micros when it was made; no two of one process are equal
 * @param owner a digest of its caller's id
 * @param key the random part of its id
 * @param undoes the key of the change that it reversed, or empty
 */
record ChangeName(long micros, String owner, String key, String undoes, boolean finished) {
  private static final Pattern FORM =
      Pattern.compile("(\\d{1,18})-(\\w{16})-(\\w{16})-(\\w*)\\.(change|pending)");

  static Optional<ChangeName> parse(String name) {
    Matcher parts = FORM.matcher(name);
    return parts.matches()
        ? Optional.of(
            new ChangeName(
                Long.parseLong(parts.group(1)),
                parts.group(2),
                parts.group(3),
                parts.group(4),
                parts.group(5).equals("change")))
        : Optional.empty();
  }

  static String ownerOf(String caller) {
    return Sha256.hex(caller).substring(0, 16);
  }

  Instant at() {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }

  ChangeName asFinished() {
    return new ChangeName(micros, owner, key, undoes, true);
  }

  String fileName() {
    return micros + "-" + owner + "-" + key + "-" + undoes + (finished ? ".change" : ".pending");
  }
}
