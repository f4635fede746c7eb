package dev.fleetbridge.device.confinement;

import dev.fleetbridge.device.disk.NameBytes;
import dev.fleetbridge.policy.windows.WindowsPaths;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.install.Installation;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;

/** Reads the text of a path. It is taken literally: only a leading {@code ~} means anything. */
final class Spelling {
  private static final int MAX_CHARS = 4096;

  private Spelling() {}

  /** The path, which may still be relative. */
  static Path parse(String text) {
    if (text.isEmpty() || text.length() > MAX_CHARS) {
      throw invalid("A path has 1 to " + MAX_CHARS + " characters.");
    }
    Optional<String> objection =
        Installation.IS_WINDOWS ? WindowsPaths.objection(text) : Optional.empty();
    if (objection.isPresent()) {
      throw invalid(objection.get());
    }
    try {
      return Home.expand(NameBytes.canonical(text));
    } catch (InvalidPathException e) {
      throw invalid(Names.quote(escape(text)) + " is not a path here: " + e.getReason() + ".");
    }
  }

  /** The text with everything but printable ASCII escaped, so that look-alikes differ. */
  static String escape(String text) {
    var escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char letter = text.charAt(i);
      escaped.append(letter >= ' ' && letter <= '~' ? letter : "\\u%04X".formatted((int) letter));
    }
    return escaped.toString();
  }

  private static Refusal invalid(String message) {
    return new Refusal(
        ErrorCode.INVALID_ARGUMENT, message, "Give an absolute path, or one from the first root.");
  }
}
