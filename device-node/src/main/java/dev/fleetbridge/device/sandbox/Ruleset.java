package dev.fleetbridge.device.sandbox;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.device.confinement.Root;
import dev.fleetbridge.device.linux.Syscall;
import dev.fleetbridge.device.sandbox.broker.Rules;
import dev.fleetbridge.device.sandbox.spawn.Descriptor;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The Landlock rules of one command. What they do not grant is denied. */
final class Ruleset implements AutoCloseable {
  private static final long EXECUTE = 1;
  private static final long WRITE_FILE = 1 << 1;
  private static final long READ_FILE = 1 << 2;
  private static final long LIST = 1 << 3;
  private static final long REMOVE_FILE = 1 << 5;
  private static final long MAKE_DEVICES = 1 << 6 | 1 << 11;
  private static final long TRUNCATE = 1 << 14;
  private static final long CONNECT_TO_OUTSIDE_SOCKET = 1 << 16;
  private static final long ALL_FILE_RIGHTS = (TRUNCATE << 1) - 1;
  private static final long ABSTRACT_SOCKETS_AND_SIGNALS = 0b11;
  private static final int ASK_VERSION = 1;
  private static final int PATH_BENEATH = 1;

  private static final List<Path> DEVICES =
      Stream.of("null", "zero", "full", "random", "urandom", "tty")
          .map(name -> Path.of("/dev", name))
          .toList();

  private final Descriptor rules;
  private final Map<Path, Long> granted = new HashMap<>();

  Ruleset() throws IOException {
    this(
        ALL_FILE_RIGHTS | (tellsSocketsApart() ? CONNECT_TO_OUTSIDE_SOCKET : 0),
        ABSTRACT_SOCKETS_AND_SIGNALS);
  }

  private Ruleset(long governed, long scoped) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment handled = arena.allocateFrom(JAVA_LONG, governed, 0, scoped);
      rules =
          Descriptor.of(
              Syscall.LANDLOCK_CREATE_RULESET.call(handled.address(), handled.byteSize()),
              "Landlock");
    }
  }

  /** Allows all but one folder. Those above it can then be neither listed nor added to. */
  static Ruleset allBut(Path hidden) throws IOException {
    var ruleset = new Ruleset(ALL_FILE_RIGHTS, 0);
    for (Path step = hidden; step.getParent() != null; step = step.getParent()) {
      for (File entry : requireNonNullElse(step.getParent().toFile().listFiles(), new File[0])) {
        if (!entry.toPath().equals(step)) {
          ruleset.grantIfPresent(entry.toPath());
        }
      }
    }
    return ruleset;
  }

  private void grantIfPresent(Path path) {
    try {
      if (!Files.isSymbolicLink(path)) {
        add(
            path,
            Files.isDirectory(path)
                ? ALL_FILE_RIGHTS
                : EXECUTE | READ_FILE | WRITE_FILE | TRUNCATE);
      }
    } catch (IOException goneOrClosed) {
      // It stays denied.
    }
  }

  /** Negative where the kernel has no Landlock. */
  static long version() {
    return Syscall.LANDLOCK_CREATE_RULESET.call(0, 0, ASK_VERSION);
  }

  /** Whether a command can be given its own Unix sockets and be kept from the host's. */
  static boolean tellsSocketsApart() {
    return version() >= 9;
  }

  void grant(Layout layout, Path temp) throws IOException {
    for (Path path : layout.readable()) {
      grantReading(path, layout.hidden());
    }
    grantReading(Path.of("/proc"), List.of());
    for (Path device : DEVICES) {
      grantDevice(device);
    }
    long changing = ALL_FILE_RIGHTS & ~MAKE_DEVICES;
    for (Root root : layout.roots()) {
      add(root.path(), root.writable() ? changing : EXECUTE | READ_FILE | LIST);
    }
    add(layout.home(), changing);
    add(temp, changing);
  }

  void grantDevice(Path device) throws IOException {
    if (Files.exists(device)) {
      add(device, READ_FILE | WRITE_FILE | TRUNCATE);
    }
  }

  boolean restrictThread() {
    return Syscall.LANDLOCK_RESTRICT_SELF.call(rules.number()) == 0;
  }

  /** What the kernel would say, for the broker, which acts outside the rules. */
  boolean grants(Path path, Rules.Use use) {
    long needed =
        switch (use) {
          case READ -> READ_FILE;
          case WRITE -> WRITE_FILE;
          case ALTER -> REMOVE_FILE;
        };
    return Stream.iterate(path, Objects::nonNull, Path::getParent)
        .anyMatch(step -> (granted.getOrDefault(step, 0L) & needed) != 0);
  }

  @Override
  public void close() {
    rules.close();
  }

  /**
   * A folder that holds something hidden is granted entry by entry, and cannot itself be listed.
   */
  private void grantReading(Path path, List<Path> hidden) throws IOException {
    List<Path> inside = hidden.stream().filter(secret -> secret.startsWith(path)).toList();
    if (inside.isEmpty() && Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      add(path, EXECUTE | READ_FILE | LIST);
    } else if (inside.isEmpty() && Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)) {
      add(path, EXECUTE | READ_FILE);
    } else if (!inside.isEmpty() && !inside.contains(path)) {
      try (var entries = Files.newDirectoryStream(path)) {
        for (Path entry : entries) {
          grantReading(entry, inside);
        }
      }
    }
  }

  private void add(Path path, long rights) throws IOException {
    try (Descriptor target = Descriptor.naming(path);
        Arena arena = Arena.ofConfined()) {
      long rule = arena.allocateFrom(JAVA_LONG, rights, target.number()).address();
      Descriptor.check(
          Syscall.LANDLOCK_ADD_RULE.call(rules.number(), PATH_BENEATH, rule), "Granting " + path);
      granted.merge(path, rights, (one, other) -> one | other);
    }
  }
}
