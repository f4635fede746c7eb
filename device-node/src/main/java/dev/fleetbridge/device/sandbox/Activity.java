package dev.fleetbridge.device.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a command's processes have done so far, by Linux's counters. The kernel tells an ordinary
 * user no file's author, but two of these can show that it was not the command.
 *
 * @param switches how often each thread has left the processor
 * @param asleep whether every thread was waiting
 * @param written bytes written to anything, also by children that have been waited for
 * @param stored bytes that went to a disk
 */
record Activity(Map<Path, Long> switches, boolean asleep, long written, long stored) {
  static final Activity AT_START = new Activity(Map.of(), false, 0, 0);

  private static final int MAX_THREADS = 2000;

  /** Empty off Linux, and if a process went while they were being counted. */
  static Optional<Activity> of(long pid) {
    var switches = new HashMap<Path, Long>();
    var processes = new ArrayList<>(List.of(Path.of("/proc/" + pid)));
    boolean asleep = true;
    long written = 0;
    long stored = 0;
    try {
      for (int i = 0; i < processes.size(); i++) {
        for (Path thread : threadsOf(processes.get(i))) {
          new java.util.Scanner(read(thread, "children"))
              .tokens()
              .forEach(child -> processes.add(Path.of("/proc", child)));
          String status = read(thread, "status");
          asleep &= status.contains("\nState:\tS");
          switches.put(
              thread,
              number(status, "voluntary_ctxt_switches")
                  + number(status, "nonvoluntary_ctxt_switches"));
          if (switches.size() > MAX_THREADS) {
            return Optional.empty();
          }
        }
        String io = read(processes.get(i), "io");
        written += number(io, "wchar");
        stored += number(io, "write_bytes");
      }
    } catch (IOException | UncheckedIOException goneOrClosed) {
      return Optional.empty();
    }
    return Optional.of(new Activity(switches, asleep, written, stored));
  }

  /** Whether no thread has run at all since then. */
  boolean sleptSince(Activity earlier) {
    return asleep && earlier.asleep && switches.equals(earlier.switches);
  }

  private static List<Path> threadsOf(Path process) throws IOException {
    try (Stream<Path> threads = Files.list(process.resolve("task"))) {
      return threads.toList();
    }
  }

  private static String read(Path folder, String name) throws IOException {
    return Files.readString(folder.resolve(name), ISO_8859_1);
  }

  private static long number(String lines, String name) throws IOException {
    int at = lines.indexOf("\n" + name + ":");
    if (at < 0) {
      throw new IOException("This kernel does not count " + name);
    }
    return Long.parseLong(
        lines.substring(at + name.length() + 2, lines.indexOf('\n', at + 1)).strip());
  }
}
