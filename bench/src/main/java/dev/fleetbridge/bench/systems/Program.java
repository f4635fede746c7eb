package dev.fleetbridge.bench.systems;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;

/** A program that keeps running. */
public record Program(Process process, Path log) {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final Duration POLL = Duration.ofMillis(5);
  private static final Duration QUIET_SPELL = Duration.ofMillis(300);
  private static final double QUIET_PERCENT = 10;

  /** Waits until the condition holds, and fails with the log if the program ends first. */
  public void await(String what, Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.call()) {
      if (!process.isAlive() || System.nanoTime() > deadline) {
        throw new IOException("Gave up waiting for " + what + ". " + Files.readString(log));
      }
      Thread.sleep(POLL);
    }
  }

  /** Waits out background work, which would otherwise slow the peer's turn. */
  public void awaitQuiet() throws Exception {
    await("background work to end", () -> percentOfCoreOver(QUIET_SPELL) < QUIET_PERCENT);
  }

  public double percentOfCoreOver(Duration time) throws InterruptedException {
    Duration before = cpuTime();
    Thread.sleep(time);
    return 100.0 * cpuTime().minus(before).toNanos() / time.toNanos();
  }

  public Duration cpuTime() {
    return process.info().totalCpuDuration().orElseThrow();
  }

  /** In MB of 1,048,576 bytes, as the kernel counts it: shared pages included. */
  public double residentMegabytes() throws IOException {
    String status = Files.readString(Path.of("/proc/" + process.pid() + "/status"));
    return Long.parseLong(status.replaceAll("(?s).*VmRSS:\\s*(\\d+).*", "$1")) / 1024.0;
  }

  public double peakMegabytesOver(Duration time) throws IOException, InterruptedException {
    double peak = 0;
    for (long end = System.nanoTime() + time.toNanos(); System.nanoTime() < end; ) {
      peak = Math.max(peak, residentMegabytes());
      Thread.sleep(100);
    }
    return peak;
  }

  /** Ends the programs that it has started. */
  public void endChildren() {
    for (ProcessHandle child : process.children().toList()) {
      child.destroyForcibly();
      child.onExit().join();
    }
  }

  /** Asks it to end, as Ctrl-C would. */
  public void stop() throws InterruptedException {
    process.destroy();
    if (!process.waitFor(PATIENCE)) {
      kill();
    }
  }

  void kill() {
    List<ProcessHandle> descendants =
        process.isAlive() ? process.descendants().toList() : List.of();
    process.destroyForcibly().onExit().join();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }
}
