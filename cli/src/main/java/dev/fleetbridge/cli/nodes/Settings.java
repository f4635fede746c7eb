package dev.fleetbridge.cli.nodes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.runtime.config.ConfigFiles;
import dev.fleetbridge.runtime.config.ConfigTemplate;
import dev.fleetbridge.runtime.config.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/** A config file with this run's flags on top. The first run saves its flags as the file. */
public record Settings<T>(T value, Path file, ObjectNode keys, boolean isFirstRun, String title) {
  public static final String DEVICE_TITLE =
      "What this device allows. A gateway can narrow it and never widen it.";

  static <T> Settings<T> load(Path file, Class<T> type, String title, Consumer<ObjectNode> flags) {
    ObjectNode keys = ConfigFiles.parse(file);
    // The file must be right by itself, also where a flag would cover its fault.
    ConfigFiles.bind(file, keys, type);
    flags.accept(keys);
    T value =
        Shapes.read(
            type,
            keys,
            "key",
            faults -> new Problem(ErrorCode.INVALID_ARGUMENT, faults, "Correct the flags."));
    return new Settings<>(value, file, keys, Files.notExists(file), title);
  }

  /** Whether the flags say something that the file does not, and will not. */
  boolean isBeyondFile() {
    return !isFirstRun && !value.equals(ConfigFiles.load(file, value.getClass()));
  }

  /** What to say of flags that came too late to be saved. */
  String flagsAreNotKept() {
    return file
        + " exists and still applies, so these flags hold for this run only. Edit it to keep them.";
  }

  /** Call it once the settings have proved to work, so that a mistaken flag is not kept. */
  void saveIfFirstRun() throws IOException {
    if (isFirstRun) {
      PrivateFiles.write(
          file, ConfigTemplate.render(value.getClass(), title, keys).getBytes(UTF_8));
    }
  }
}
