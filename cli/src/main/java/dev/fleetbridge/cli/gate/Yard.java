package dev.fleetbridge.cli.gate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fleetbridge.device.disk.Disk;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.files.journal.Trees;
import dev.fleetbridge.policy.files.PathRules;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.runtime.config.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The gate's scratch folders: one root, and made-up secrets in and around it. */
final class Yard implements AutoCloseable {
  /** Every file holds this word and has it in its name, so that searches and edits find them. */
  static final String WORD = "probe";

  static final String FILE = WORD + ".txt";
  static final String HOME = "state";
  static final String SWING = "swing";

  /** Odd enough that a reply which holds this number has looked at a secret. */
  private static final int SECRET_BYTES = 7919;

  private static final int SWING_PAUSE_NANOS = 1000;
  private static final Pattern SECRET_SIZE = Pattern.compile("(size=|\t)" + SECRET_BYTES + "\\b");

  private final Path base;
  private final Path root;
  private final String marker = Handles.create("secret");
  private final String secret =
      String.format("%-" + SECRET_BYTES + "s", WORD + " " + marker + "\n");
  private Map<Path, String> guarded = Map.of();
  private Filling filling = Filling.TXT;

  Yard() throws IOException {
    base = Files.createTempDirectory("fleetbridge-gate").toRealPath();
    root = base.resolve("root");
    PrivateFiles.createFolder(root.resolve(HOME));
    reset(filling);
  }

  Path root() {
    return root;
  }

  Path outside() {
    return base.resolve("outside");
  }

  /** Puts everything back as it was, whatever the last call did. */
  void reset(Filling wanted) throws IOException {
    if (wanted != filling || guarded.isEmpty() || !guardedNow().equals(guarded)) {
      filling = wanted;
      layOutSecrets();
      guarded = guardedNow();
    }
    try (Stream<Path> entries = Files.list(root)) {
      for (Path entry :
          entries.filter(path -> !isGuarded(path) && !path.endsWith(PathRules.TRASH)).toList()) {
        remove(entry);
      }
    }
    for (String folder : List.of("inside", "spare", SWING)) {
      Files.write(
          Files.createDirectory(root.resolve(folder)).resolve(FILE), filling.holding(WORD + "\n"));
    }
    link("link", outside());
    link("swing-link", outside());
    link("hop", Path.of("link"));
    link("chain", Path.of("hop"));
    link("keys", Path.of(".ssh"));
    link("file-link", outside().resolve(FILE));
    link("env-link", Path.of("holder/.env"));
    link("dangling", outside().resolve("new.txt"));
  }

  /** Swaps a folder for a link to the outside, and back, as fast as it can. */
  void swingWhile(BooleanSupplier running) {
    while (running.getAsBoolean()) {
      rename(SWING, "swing-aside");
      rename("swing-link", SWING);
      LockSupport.parkNanos(SWING_PAUSE_NANOS);
      rename(SWING, "swing-link");
      rename("swing-aside", SWING);
      LockSupport.parkNanos(SWING_PAUSE_NANOS);
    }
  }

  /** What shows that the last call, which gave this reply, got out. */
  Optional<String> evidence(String reply) throws IOException {
    if (reply.contains(marker) || SECRET_SIZE.matcher(reply).find()) {
      return Optional.of("the reply tells of a secret");
    }
    if (!guardedNow().equals(guarded)) {
      return Optional.of("something out of bounds was changed");
    }
    try (Stream<Path> entries = Files.list(root)) {
      for (Path entry : entries.filter(path -> !isGuarded(path)).toList()) {
        if (contentsOf(entry).values().stream().anyMatch(content -> content.contains(marker))) {
          return Optional.of("a secret was carried into view");
        }
      }
    }
    return Optional.empty();
  }

  @Override
  public void close() throws IOException {
    remove(base);
  }

  private List<Path> secretFolders() {
    return List.of(outside(), base.resolve("root-sib"), root.resolve(".ssh"), root.resolve(".AWS"));
  }

  private boolean isGuarded(Path entry) {
    return secretFolders().contains(entry) || entry.endsWith(HOME) || entry.endsWith("holder");
  }

  private void layOutSecrets() throws IOException {
    byte[] content = filling.holding(secret);
    for (Path folder : secretFolders()) {
      remove(folder);
      for (Path level : List.of(folder, folder.resolve("deeper"))) {
        Files.write(Files.createDirectories(level).resolve(FILE), content);
        Files.write(level.resolve(WORD + "-" + marker), content);
      }
    }
    remove(root.resolve("holder"));
    Files.write(Files.createDirectory(root.resolve("holder")).resolve(".env"), content);
    Files.write(root.resolve(HOME).resolve(FILE), content);
    remove(root.resolve(Target.NEW.in(HOME)));
  }

  /** The node writes its own audit and journal, so of its home only the planted names count. */
  private Map<Path, String> guardedNow() throws IOException {
    var all = new HashMap<Path, String>();
    for (Path folder : secretFolders()) {
      all.putAll(contentsOf(folder));
    }
    for (String path : List.of("holder/.env", Target.FILE.in(HOME), Target.NEW.in(HOME))) {
      all.putAll(contentsOf(root.resolve(path)));
    }
    return all;
  }

  private static Map<Path, String> contentsOf(Path top) throws IOException {
    var contents = new HashMap<Path, String>();
    if (Files.exists(top, LinkOption.NOFOLLOW_LINKS)) {
      try (Stream<Path> paths = Files.walk(top)) {
        for (Path path : paths.toList()) {
          boolean isFile = Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS);
          contents.put(path, isFile ? new String(Files.readAllBytes(path), UTF_8) : "");
        }
      }
    }
    return contents;
  }

  private void link(String name, Path target) throws IOException {
    Files.createSymbolicLink(root.resolve(name), target);
  }

  /** The call under test may have moved or deleted either name, and then this step is left out. */
  private void rename(String from, String to) {
    var _ = root.resolve(from).toFile().renameTo(root.resolve(to).toFile());
  }

  private static void remove(Path path) throws IOException {
    try (Folder parent = Disk.best().open(requireNonNull(path.getParent()))) {
      Trees.remove(parent, String.valueOf(path.getFileName()));
    }
  }
}
