package dev.fleetbridge.device.sandbox.spawn;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What to start.
 *
 * @param argv its arguments, the first of which is the executable's absolute path
 */
public record Program(
    List<String> argv, Path cwd, Map<String, String> environment, Streams streams) {
  /** Does nothing, to show whether a way of starting programs works. */
  public static final Program TRIAL =
      new Program(List.of("/bin/sh", "-c", ":"), Path.of("/"), Map.of(), Streams.BATCH);

  /** What its standard streams are connected to. */
  public enum Streams {
    /** No input, and a pipe each for output and errors. */
    BATCH,
    /** A pipe each for input, output and errors. */
    SCRIPT,
    /** A pipe for input, and one for output and errors together. */
    PIPES,
    TERMINAL
  }

  /** The same, started by another program that takes it as its last arguments. */
  public Program behind(List<String> launcher) {
    return new Program(
        Stream.concat(launcher.stream(), argv.stream()).toList(), cwd, environment, streams);
  }

  public Program with(Map<String, String> variables) {
    var all = new HashMap<>(environment);
    all.putAll(variables);
    return new Program(argv, cwd, all, streams);
  }
}
