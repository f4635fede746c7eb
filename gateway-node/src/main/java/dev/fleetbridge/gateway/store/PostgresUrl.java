package dev.fleetbridge.gateway.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.gateway.links.Listeners;
import java.net.URLDecoder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * {@code postgresql://USER@HOST:PORT/DATABASE?OPTIONS}. It never holds a password, so it can be
 * shown, logged and given on a command line.
 */
public record PostgresUrl(String user, String hosts, String databaseAndOptions) {
  public static final String PASSWORD_VARIABLE = "FLEETBRIDGE_DATABASE_PASSWORD";

  private static final Pattern FORM =
      Pattern.compile("postgres(?:ql)?://([^:@/\\s]+)@([^@/\\s]+)/([^@/?\\s]+(?:\\?\\S*)?)");
  private static final Pattern PASSWORD = Pattern.compile("(?i)//[^/@]*:.*@|password=");

  /** The message of a fault never repeats the URL, which might hold a password. */
  public static PostgresUrl parse(String url) {
    if (PASSWORD.matcher(url).find()) {
      throw new IllegalArgumentException(
          "the database URL must hold no password. Give that in " + PASSWORD_VARIABLE + ".");
    }
    Matcher parts = FORM.matcher(url);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "the database URL must have the form postgresql://USER@HOST:PORT/DATABASE.");
    }
    return new PostgresUrl(
        URLDecoder.decode(parts.group(1), UTF_8), parts.group(2), parts.group(3));
  }

  /** Whoever can pose as the database commands the fleet, so off loopback it must prove itself. */
  String jdbc() {
    boolean loopback =
        Stream.of(hosts.split(",", -1))
            .allMatch(host -> Listeners.isLoopback(host.replaceFirst(":\\d+$", "")));
    String proof =
        loopback || databaseAndOptions.matches(".*[?&]sslmode=.*")
            ? ""
            : (databaseAndOptions.contains("?") ? "&" : "?") + "sslmode=verify-full";
    return "jdbc:postgresql://" + hosts + "/" + databaseAndOptions + proof;
  }
}
