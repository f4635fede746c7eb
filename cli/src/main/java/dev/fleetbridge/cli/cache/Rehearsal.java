package dev.fleetbridge.cli.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.cli.nodes.Foreground;
import dev.fleetbridge.device.documents.parser.ParserRehearsal;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.PrivateFiles;
import dev.fleetbridge.runtime.install.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** Runs the launcher in a temporary folder. Closing ends what still runs and removes the folder. */
final class Rehearsal implements AutoCloseable {
  private static final Duration LIMIT = Duration.ofMinutes(3);
  private static final Duration POLL = Duration.ofMillis(25);

  private final Path distribution = Installation.distribution();
  private final Path folder;
  private final List<Process> started = new CopyOnWriteArrayList<>();

  private interface Recorder {
    Process start(Path draft, Path output) throws IOException;
  }

  /** A process that writes a cache when it exits. */
  record Run(Process process, Path output, Path draft, Path cache) {
    String awaitOutput(String text) throws IOException, InterruptedException {
      for (Instant end = Instant.now().plus(LIMIT);
          process.isAlive() && Instant.now().isBefore(end);
          Thread.sleep(POLL)) {
        String printed = Files.readString(output);
        if (printed.contains(text)) {
          return printed;
        }
      }
      throw failure();
    }

    void stop() {
      process.destroy();
    }

    void keep() throws IOException, InterruptedException {
      if (!process.waitFor(LIMIT) || Files.notExists(draft)) {
        throw failure();
      }
      Files.move(draft, cache, StandardCopyOption.ATOMIC_MOVE);
    }

    private Refusal failure() throws IOException {
      return new Refusal(
          ErrorCode.IO_ERROR,
          "Could not build " + cache + ":\n" + Files.readString(output),
          "Fleetbridge works without it, and only starts more slowly.");
    }
  }

  Rehearsal() throws IOException {
    Path caches = Files.createDirectories(distribution.resolve("cache"));
    // A cache is good only with the copies that it was recorded from.
    Files.deleteIfExists(caches.resolve("gateway.aot"));
    CacheableCopies.write(distribution.resolve("lib"), caches.resolve("copies.jar"));
    folder = Files.createTempDirectory("fleetbridge-cache");
    Files.createDirectory(root());
    Foreground.closeOnExit(List.<AutoCloseable>of(() -> started.forEach(Process::destroyForcibly)));
  }

  Path root() {
    return folder.resolve("root");
  }

  Run record(String cacheName, String home, String... command) throws IOException {
    return record(
        cacheName,
        (draft, output) ->
            launcher(home, draft.toString(), command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start());
  }

  /** The parser is no command, and what it prints is discarded. */
  Run recordParser() throws IOException {
    return record(
        ParserRehearsal.CACHE,
        (draft, _) -> ParserRehearsal.record(draft, folder.resolve("parser")));
  }

  private Run record(String cacheName, Recorder recorder) throws IOException {
    Path cache = distribution.resolve("cache").resolve(cacheName + ".aot");
    Path draft = cache.resolveSibling(cacheName + ".draft");
    Path output = folder.resolve(cacheName + ".log");
    Files.deleteIfExists(draft);
    Process process = recorder.start(draft, Files.createFile(output));
    started.add(process);
    return new Run(process, output, draft, cache);
  }

  String ask(String home, String... command) throws IOException {
    Process process =
        launcher(home, "off", command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    return new String(process.getInputStream().readAllBytes(), UTF_8).strip();
  }

  private ProcessBuilder launcher(String home, String aot, String... command) {
    var launcher =
        new ProcessBuilder(
            Stream.concat(
                    Stream.of(distribution.resolve("bin/fleetbridge").toString()),
                    Stream.of(command))
                .toList());
    launcher.environment().keySet().removeIf(name -> name.startsWith("FLEETBRIDGE_"));
    launcher
        .environment()
        .putAll(Map.of(Home.VARIABLE, folder.resolve(home).toString(), "FLEETBRIDGE_AOT", aot));
    return launcher;
  }

  @Override
  public void close() throws IOException {
    started.forEach(process -> process.destroyForcibly().onExit().join());
    PrivateFiles.deleteTree(folder);
  }
}
