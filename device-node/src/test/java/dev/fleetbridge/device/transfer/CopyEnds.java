package dev.fleetbridge.device.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fleetbridge.device.TestDevice;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.files.FileWorkers;
import dev.fleetbridge.policy.files.PathRules;
import dev.fleetbridge.protocol.link.CopyEntry;
import dev.fleetbridge.protocol.link.CopyStep;
import dev.fleetbridge.protocol.link.Piece;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.runtime.link.Pieces;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A device's two ends of a copy, with the test as the gateway between them. */
abstract class CopyEnds {
  @TempDir Path base;
  Path root;
  TestDevice device;

  @BeforeEach
  void start() throws IOException {
    root = Files.createDirectory(base.toRealPath().resolve("root"));
    restart("", "", Pieces.IDLE_LIMIT);
  }

  @AfterEach
  void stop() {
    device.close();
  }

  void restart(String topKeys, String filesystemKeys, Duration idleLimit) {
    if (device != null) {
      device.close();
    }
    device =
        TestDevice.start(
            base.resolve("home"),
            topKeys + "filesystem: {writable_roots: ['" + root + "']" + filesystemKeys + "}",
            (guardian, settings) -> {
              Roots roots = Roots.open(settings);
              FileWorkers files = FileWorkers.start(guardian, settings, roots);
              return List.of(files, Transfers.start(guardian, settings, roots, files, idleLimit));
            });
  }

  TestDevice.Pending copy(String source, String destination, boolean overwrite) {
    TestDevice.Pending copy =
        device.call(
            "copy_file", "source", source, "destination", destination, "overwrite", overwrite);
    if (destination.endsWith("/")) {
      copy.structured();
    }
    copy.send();
    piecesOf(source).forEach(piece -> deliver(copy, piece));
    return copy;
  }

  TestDevice.Pending receive(String destination, boolean overwrite) {
    return device
        .call("copy_file", "source", "a", "destination", destination, "overwrite", overwrite)
        .send();
  }

  TestDevice.Pending send(String source) {
    return device.call(
        "send_copy", "source", source, "destination_device", "test", "copy_id", "copy");
  }

  String open(String source) {
    TestDevice.Pending opening = send(source);
    opening.text();
    return opening.id();
  }

  Reply fetch(String id, long index) {
    return device.step(id, CopyStep.newBuilder().setFetch(index)).reply();
  }

  List<Piece> piecesOf(String source) {
    String id = open(source);
    var pieces = new ArrayList<Piece>();
    do {
      Reply reply = fetch(id, pieces.size());
      assertThat(reply.hasFailure()).as("%s", reply).isFalse();
      pieces.add(reply.getPiece());
    } while (pieces.getLast().getSha256().isEmpty());
    device.step(id, CopyStep.newBuilder().setEnd(Pieces.CANCELLED.toFailure())).reply();
    return pieces;
  }

  /** A step can come before its copy is open, and is then sent again. */
  Reply deliver(TestDevice.Pending copy, Piece piece) {
    return await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(2))
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> device.step(copy.id(), CopyStep.newBuilder().setDeliver(piece)).reply(),
            reply -> !reply.hasFailure() || copy.isAnswered());
  }

  static Piece.Builder listing(CopyEntry... below) {
    return Piece.newBuilder()
        .addEntries(CopyEntry.newBuilder().setFolder(true))
        .addAllEntries(List.of(below))
        .setListed(true);
  }

  static CopyEntry file(int depth, String name) {
    return CopyEntry.newBuilder().setDepth(depth).setName(name).setFileBytes(0).build();
  }

  List<String> inTrash() {
    String[] names =
        root.resolve(PathRules.TRASH).toFile().list((_, name) -> !name.equals(".gitignore"));
    return names == null ? List.of() : List.of(names);
  }

  Path put(String path, String text) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    return Files.writeString(root.resolve(path), text);
  }

  byte[] noise(String name, int size) throws IOException {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    Files.write(root.resolve(name), bytes);
    return bytes;
  }
}
