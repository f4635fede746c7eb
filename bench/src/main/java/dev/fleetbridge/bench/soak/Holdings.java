package dev.fleetbridge.bench.soak;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.bench.client.WrongReply;
import dev.fleetbridge.bench.systems.Lab;
import dev.fleetbridge.bench.systems.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a JVM holds at one moment.
 *
 * @param heap the live bytes of each class, after a full collection
 */
public record Holdings(Map<String, Long> heap, long threads, long descriptors, long children) {
  private static final Pattern CLASS = Pattern.compile("(?m)^ *\\d+: +\\d+ +(\\d+) +(\\S+)");

  public static Holdings of(Lab lab, Program node) throws IOException, InterruptedException {
    long pid = node.process().pid();
    // Counted first, since a collection closes files that were only forgotten.
    long descriptors = entries(pid, "fd");
    long threads = entries(pid, "task");
    long children = node.process().descendants().count();
    String histogram =
        lab.run(
                Lab.java().resolveSibling("jcmd"),
                "-J-XX:TieredStopAtLevel=1",
                pid,
                "GC.class_histogram")
            .text();
    Map<String, Long> heap =
        CLASS
            .matcher(histogram)
            .results()
            // The collector leaves some gaps in place, and lists them as objects.
            .filter(line -> !line.group(2).contains("jdk.internal.vm.Filler"))
            .collect(
                Collectors.toMap(
                    line -> line.group(2), line -> Long.valueOf(line.group(1)), Long::sum));
    if (heap.isEmpty()) {
      throw new WrongReply("a class histogram", histogram);
    }
    return new Holdings(heap, threads, descriptors, children);
  }

  private static long entries(long pid, String folder) throws IOException {
    try (Stream<Path> entries = Files.list(Path.of("/proc/" + pid, folder))) {
      return entries.count();
    }
  }

  public double heapMegabytes() {
    return heap.values().stream().mapToLong(Long::longValue).sum() / 1024.0 / 1024;
  }

  /** The classes that have grown most, which is where to look for a leak. */
  public String grownSince(Holdings earlier) {
    return heap.entrySet().stream()
        .map(
            now ->
                Map.entry(
                    now.getKey(), now.getValue() - earlier.heap.getOrDefault(now.getKey(), 0L)))
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(8)
        .map(grown -> grown.getKey() + " +" + grown.getValue() / 1024 + " KiB")
        .collect(joining(", "));
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%.1f MB, %d threads, %d descriptors, %d children",
        heapMegabytes(),
        threads,
        descriptors,
        children);
  }
}
