package dev.fleetbridge.runtime.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The secrets that config refers to by name. They lie with the keys, where no tool can read. */
public record StoredSecrets(Home home) {
  /** The file's content. */
  public record Stored(Map<String, String> secrets) {}

  public Map<String, String> all() throws IOException {
    return Files.exists(file()) ? StoredJson.read(file(), Stored.class).secrets() : Map.of();
  }

  /**
   * The variable of that name, or else the stored secret, which a service has too. Empty if
   * neither.
   */
  public String variableOrStored(String name) throws IOException {
    String variable = System.getenv(name);
    return variable != null ? variable : all().getOrDefault(name, "");
  }

  /** Applies the change to what is stored, and has a running device read its config again. */
  public void change(Consumer<Map<String, String>> change) throws IOException {
    PrivateFiles.createFolder(home.folder());
    PrivateFiles.locked(
        home.run().resolve("secrets.edit"),
        () -> {
          var secrets = new TreeMap<>(all());
          change.accept(secrets);
          StoredJson.write(file(), new Stored(secrets));
        });
    if (Files.exists(home.deviceConfig())) {
      Files.setLastModifiedTime(home.deviceConfig(), FileTime.from(Instant.now()));
    }
  }

  private Path file() {
    return home.keys().resolve("secrets.json");
  }
}
