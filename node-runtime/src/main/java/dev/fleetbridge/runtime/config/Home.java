package dev.fleetbridge.runtime.config;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The folder that holds a node's config, keys, database and audit logs.
 *
 * @param outermost the folder that no tool may reach: this one, or the home that it lies within
 */
public record Home(Path folder, Path outermost) {
  public static final String VARIABLE = "FLEETBRIDGE_HOME";

  public Home(Path folder) {
    this(folder, folder);
  }

  /** A home of its own, for one of several devices that run side by side. */
  public Home nested(String path) {
    return new Home(folder.resolve(path), outermost);
  }

  public static Home fromEnvironment() {
    String chosen = System.getenv(VARIABLE);
    return chosen == null || chosen.isBlank()
        ? usual()
        : new Home(Path.of(chosen).toAbsolutePath().normalize());
  }

  /** The one that this user has unless the variable names another. */
  public static Home usual() {
    return new Home(ofUser().resolve(".fleetbridge").toAbsolutePath().normalize());
  }

  /** The user's own home folder. Shells follow HOME, so it wins over the account's entry. */
  public static Path ofUser() {
    return Path.of(requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")));
  }

  /**
   * A path as config and people write it, in which a first name of {@code ~} is the user's home.
   */
  public static Path expand(String text) {
    return text.startsWith("~") ? expand(text, ofUser()) : Path.of(text);
  }

  public static Path expand(String text, Path userHome) {
    Path path = Path.of(text);
    return path.startsWith("~") ? Path.of(userHome.toString(), path.toString().substring(1)) : path;
  }

  public Path gatewayConfig() {
    return folder.resolve("gateway.yaml");
  }

  public Path deviceConfig() {
    return folder.resolve("device.yaml");
  }

  public Path database() {
    return folder.resolve("gateway.db");
  }

  /** Exists if this gateway is one of several, whose database is elsewhere. */
  public Path clusterKeys() {
    return keys().resolve("cluster.json");
  }

  public boolean hasGateway() {
    return Files.exists(database()) || Files.exists(clusterKeys());
  }

  /** Exists while a running device is connected. */
  public Path linkMarker() {
    return run().resolve("connected");
  }

  public Path keys() {
    return folder.resolve("keys");
  }

  public Path audit() {
    return folder.resolve("audit");
  }

  /** Locks and addresses, which mean something only while a node runs. */
  public Path run() {
    return folder.resolve("run");
  }

  /** While this file exists, the device refuses every call. */
  public Path pauseMarker() {
    return outermost.resolve("paused");
  }
}
