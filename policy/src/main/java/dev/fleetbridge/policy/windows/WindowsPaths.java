package dev.fleetbridge.policy.windows;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Spellings that Windows opens as something other than the file they seem to name. */
public final class WindowsPaths {
  private static final Pattern DEVICE_NAME =
      Pattern.compile("(?i)(CON|PRN|AUX|NUL|CONIN\\$|CONOUT\\$|(COM|LPT)[0-9¹²³]) *+(\\..*)?");
  private static final Pattern DRIVE = Pattern.compile("[a-zA-Z]:");

  private WindowsPaths() {}

  /** Why the path is refused, as the end of a sentence about it; empty if it is an ordinary one. */
  public static Optional<String> objection(String given) {
    String path = given.replace('/', '\\');
    if (Stream.of("\\\\?\\", "\\\\.\\", "\\??\\").anyMatch(path::startsWith)) {
      return Optional.of("starts with a device namespace prefix");
    }
    boolean onDrive = DRIVE.matcher(path).lookingAt();
    if (onDrive && !path.startsWith("\\", 2)) {
      return Optional.of("is relative to a drive's current folder");
    }
    return Pattern.compile("\\\\")
        .splitAsStream(path.substring(onDrive ? 2 : 0))
        .flatMap(name -> objectionToName(name).stream())
        .findFirst();
  }

  private static Optional<String> objectionToName(String name) {
    if (name.contains(":")) {
      return Optional.of("names an alternate data stream");
    }
    if (DEVICE_NAME.matcher(name).matches()) {
      return Optional.of("names a device");
    }
    boolean trimmed =
        (name.endsWith(".") || name.endsWith(" ")) && !name.equals(".") && !name.equals("..");
    return trimmed ? Optional.of("has a name that ends in a dot or space") : Optional.empty();
  }
}
