package dev.fleetbridge.cli.tunnel;

import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** Pauses that double, with jitter, and that last at least as long as the service asks. */
final class Backoff {
  private static final long FIRST_MILLIS = 200;
  private static final long LONGEST_MILLIS = 15_000;
  private static final long LONGEST_ASKED_MILLIS = 60_000;

  private long ceiling = FIRST_MILLIS;

  void pause(String retryAfter) throws InterruptedException {
    Thread.sleep(next(retryAfter, Instant.now()));
  }

  Duration next(String retryAfter, Instant now) {
    long own = ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling + 1);
    ceiling = Math.min(2 * ceiling, LONGEST_MILLIS);
    return Duration.ofMillis(
        own + Math.clamp(askedMillis(retryAfter, now), 0, LONGEST_ASKED_MILLIS));
  }

  private static long askedMillis(String retryAfter, Instant now) {
    if (retryAfter.matches("[0-9]{1,18}")) {
      return TimeUnit.SECONDS.toMillis(Long.parseLong(retryAfter));
    }
    try {
      Instant then =
          ZonedDateTime.parse(retryAfter, DateTimeFormatter.RFC_1123_DATE_TIME).toInstant();
      return Duration.between(now, then).toMillis();
    } catch (DateTimeParseException absentOrMalformed) {
      return 0;
    }
  }
}
