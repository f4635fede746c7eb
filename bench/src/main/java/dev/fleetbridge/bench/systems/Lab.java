package dev.fleetbridge.bench.systems;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** A scratch folder and the programs started in it. They see its HOME and end when it closes. */
public final class Lab implements AutoCloseable {
  private static final AtomicInteger LAST_PORT = new AtomicInteger(20_000);

  private final Path checkout;
  private final Path folder;
  private final List<Program> programs = new CopyOnWriteArrayList<>();

  /** What a finished command printed, and the time from its start to its end. */
  public record Output(String text, long nanos) {}

  public Lab(Path checkout, Path folder) throws IOException {
    this.checkout = checkout;
    this.folder = Files.createDirectories(folder).toRealPath();
    folder("home");
    folder("logs");
  }

  /** The network namespace is ours alone, so any port is free. */
  public static int nextPort() {
    return LAST_PORT.incrementAndGet();
  }

  public static Path java() {
    return Path.of(System.getProperty("java.home"), "bin", "java");
  }

  public Path checkout() {
    return checkout;
  }

  public Path peers() {
    return checkout.resolve("bench/peers/node_modules");
  }

  public Path folder(String name) throws IOException {
    return Files.createDirectories(folder.resolve(name));
  }

  /** A command with a clean environment. Each word is given as its string. */
  public ProcessBuilder command(Map<String, String> variables, List<?> words) {
    var command = new ProcessBuilder(words.stream().map(Object::toString).toList());
    command.environment().keySet().retainAll(Set.of("PATH", "LC_ALL", "FLEETBRIDGE_AOT"));
    command.environment().put("HOME", folder.resolve("home").toString());
    command.environment().put("JAVA_HOME", System.getProperty("java.home"));
    command.environment().putAll(variables);
    return command.directory(folder.toFile());
  }

  /** Starts a program whose stderr goes to a log. */
  public Program start(ProcessBuilder command) throws IOException {
    Path log = folder.resolve("logs/" + programs.size() + ".log");
    var program = new Program(command.redirectError(log.toFile()).start(), log);
    programs.add(program);
    return program;
  }

  /** Starts a program that nobody talks to through its stdout. */
  public Program serve(ProcessBuilder command) throws IOException {
    return start(command.redirectOutput(ProcessBuilder.Redirect.DISCARD));
  }

  public Output run(Object... words) throws IOException, InterruptedException {
    return run(command(Map.of(), List.of(words)));
  }

  public Output run(ProcessBuilder command) throws IOException, InterruptedException {
    return run(command, Set.of(0));
  }

  public Output run(ProcessBuilder command, Set<Integer> goodExits)
      throws IOException, InterruptedException {
    Path errors = folder.resolve("logs/command.log");
    command.redirectInput(new File("/dev/null")).redirectError(errors.toFile());
    long start = System.nanoTime();
    Process process = command.start();
    byte[] output = process.getInputStream().readAllBytes();
    int exit = process.waitFor();
    long nanos = System.nanoTime() - start;
    String text = new String(output, UTF_8);
    if (!goodExits.contains(exit)) {
      throw new IOException(
          command.command().getFirst()
              + " exited with "
              + exit
              + ": "
              + text
              + Files.readString(errors));
    }
    return new Output(text, nanos);
  }

  @Override
  public void close() {
    programs.reversed().forEach(Program::kill);
  }
}
