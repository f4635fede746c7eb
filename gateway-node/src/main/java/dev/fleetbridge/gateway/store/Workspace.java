package dev.fleetbridge.gateway.store;

import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Sha256;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A name for a folder on a device.
 *
 * @param stateKey what its notes, bindings and sessions are filed under
 * @param folders the folder, then the extra roots
 * @param profile it narrows the gateway's and the device's
 */
public record Workspace(
    String id,
    String stateKey,
    String device,
    List<String> folders,
    Profile profile,
    boolean enabled) {
  private static final int KEY_DIGITS = 16;
  private static final Pattern ABSOLUTE = Pattern.compile("[/\\\\~]|[A-Za-z]:[/\\\\]");

  /** The same name for the same folder gets its state back, and any other folder does not. */
  public static Workspace of(String id, String device, List<String> folders, Profile profile) {
    String key =
        Sha256.hex(Json.bytes(List.of(id, device, folders.getFirst()))).substring(0, KEY_DIGITS);
    return new Workspace(id, key, device, folders, profile, true);
  }

  public String folder() {
    return folders.getFirst();
  }

  /** Whether a folder is, or holds, a path, by their spelling on any kind of device. */
  public static boolean holds(String folder, String path) {
    return withSlashes(path).startsWith(withSlashes(folder));
  }

  public static boolean isAbsolute(String path) {
    return ABSOLUTE.matcher(path).lookingAt();
  }

  public static String withSlashes(String path) {
    return (path + "/").replaceAll("[/\\\\]+", "/");
  }
}
