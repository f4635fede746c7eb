package dev.fleetbridge.device.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.device.TestDevice;
import dev.fleetbridge.device.TestDevice.Pending;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.Disk;
import dev.fleetbridge.policy.files.PathRules;
import dev.fleetbridge.protocol.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A device with the file tools and one writable root, and short ways to look at that root. */
final class FileDevice implements AutoCloseable {
  final Path root;
  final Path home;
  private final Disk disk;
  private Duration clockOffset = Duration.ZERO;
  private TestDevice device;
  Runnable beforeProtectedChange = () -> {};

  FileDevice(Path base) throws IOException {
    this(base, Disk.best(), "");
  }

  /** The keys are added to the {@code filesystem} section, each after a comma. */
  FileDevice(Path base, Disk disk, String keys) throws IOException {
    root = Files.createDirectories(base.toRealPath().resolve("root"));
    home = root.resolveSibling("home");
    this.disk = disk;
    device = start(keys);
  }

  void restart(String keys) {
    device.close();
    device = start(keys);
  }

  void restartAfter(Duration time) {
    clockOffset = clockOffset.plus(time);
    restart("");
  }

  TestDevice device() {
    return device;
  }

  Pending call(String tool, Object... arguments) {
    return device.call(tool, arguments);
  }

  Pending edit(String path, String from, String to) {
    return call("edit_block", "path", path, "old_string", from, "new_string", to);
  }

  Pending write(String path, String content, String mode) {
    return call("write_file", "path", path, "content", content, "mode", mode);
  }

  Pending patch(String diff) {
    return call("apply_patch", "diff", diff);
  }

  Pending move(String source, String destination) {
    return call("move_file", "source", source, "destination", destination);
  }

  Pending delete(String path) {
    return call("delete_file", "path", path, "recursive", true);
  }

  Path put(String path, byte[] content) throws IOException {
    Path file = root.resolve(path);
    Files.createDirectories(file.getParent());
    return Files.write(file, content);
  }

  Path put(String path, String content) throws IOException {
    return put(path, content.getBytes(UTF_8));
  }

  String get(String path) throws IOException {
    return Files.readString(root.resolve(path));
  }

  /** Every path but the trash, with its mode and bytes. */
  Map<String, String> tree() throws IOException {
    return treeOf(root);
  }

  static Map<String, String> treeOf(Path top) throws IOException {
    var tree = new TreeMap<String, String>();
    try (Stream<Path> paths = Files.walk(top)) {
      for (Path path :
          paths.filter(path -> !path.startsWith(top.resolve(PathRules.TRASH))).toList()) {
        String content = Files.isSymbolicLink(path) ? "-> " + Files.readSymbolicLink(path) : "";
        if (Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)) {
          content = Files.readString(path, ISO_8859_1);
        }
        int mode = (int) Files.getAttribute(path, "unix:mode", LinkOption.NOFOLLOW_LINKS);
        tree.put(top.relativize(path).toString(), "%o %s".formatted(mode, content));
      }
    }
    return tree;
  }

  static void assertRefused(Pending call, ErrorCode code, String... phrases) {
    assertThat(call.problem().code()).as(call.problem().render()).isEqualTo(code);
    Stream.of(phrases).forEach(phrase -> assertThat(call.problem().render()).contains(phrase));
  }

  /** Runs a program that must succeed, and returns what it printed. */
  static String run(Path folder, String... command) throws Exception {
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  @Override
  public void close() {
    device.close();
  }

  private TestDevice start(String keys) {
    InstantSource clock = InstantSource.offset(InstantSource.system(), clockOffset);
    return TestDevice.start(
        home,
        "filesystem: {writable_roots: ['" + root + "']" + keys + "}",
        (guardian, settings) -> {
          var roots = new Roots(settings, disk);
          roots.approved().beforeEach(() -> beforeProtectedChange.run());
          return List.of(FileWorkers.start(guardian, settings, roots, clock));
        });
  }
}
