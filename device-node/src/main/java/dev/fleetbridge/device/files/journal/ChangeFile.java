package dev.fleetbridge.device.files.journal;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.Json;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * One change on disk: a line of JSON with all its steps, then for each step that has begun the
 * bytes that it saved and their CRC-32C. So the file also says how far the change got.
 */
final class ChangeFile implements Closeable {
  static final int FORMAT = 1;

  private final Path path;
  private final FileChannel channel;
  private final Header header;

  /** Where each step's saved bytes start, and last where the file ends. */
  private final long[] starts;

  private int begun;

  record Header(int format, String id, String tool, @Nullable String undoes, List<Step> steps) {}

  private ChangeFile(Path path, FileChannel channel, Header header, long headerBytes) {
    this.path = path;
    this.channel = channel;
    this.header = header;
    starts = new long[header.steps().size() + 1];
    starts[0] = headerBytes;
    for (int i = 0; i < header.steps().size(); i++) {
      starts[i + 1] = starts[i] + header.steps().get(i).savedBytes() + Integer.BYTES;
    }
  }

  /** The file stays locked while it is open, which tells other processes that it is no orphan. */
  static ChangeFile create(Path path, Header header) throws IOException {
    byte[] json = Json.bytes(header);
    FileChannel channel = FileChannel.open(path, CREATE_NEW, READ, WRITE);
    try {
      channel.lock();
      var file = new ChangeFile(path, channel, header, json.length + 1L);
      file.write(ByteBuffer.allocate(json.length + 1).put(json).put((byte) '\n').flip());
      return file;
    } catch (IOException failure) {
      channel.close();
      Files.delete(path);
      throw failure;
    }
  }

  /** Reads the header, or returns null if a crash tore it. The channel stays the caller's if so. */
  static @Nullable ChangeFile read(Path path, FileChannel channel) throws IOException {
    var line = new ByteArrayOutputStream();
    var in = new BufferedInputStream(Channels.newInputStream(channel));
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next <= 0) {
        return null;
      }
      line.write(next);
    }
    JsonNode json = Json.MAPPER.readTree(line.toByteArray());
    if (json.path("format").asInt() != FORMAT) {
      throw new IOException("The change is in format " + json.path("format") + ", not " + FORMAT);
    }
    return new ChangeFile(
        path, channel, Json.MAPPER.treeToValue(json, Header.class), line.size() + 1L);
  }

  String id() {
    return header.id();
  }

  Header header() {
    return header;
  }

  List<Step> steps() {
    return header.steps();
  }

  long size() {
    return starts[steps().size()];
  }

  /** How many steps have saved their bytes, and so may have acted. */
  int begun() {
    return begun;
  }

  /** Finds out from the bytes on disk how far the change got. */
  void countBegun() throws IOException {
    while (begun < steps().size() && isIntact(begun)) {
      begun++;
    }
  }

  /** Writes the next step's saved bytes. */
  void save(Content saved) throws IOException {
    var checksum = new CRC32C();
    saved.writeTo(
        bytes -> {
          checksum.update(bytes.duplicate());
          write(bytes);
        });
    write(ByteBuffer.allocate(Integer.BYTES).putInt(0, (int) checksum.getValue()));
    if (channel.position() != starts[begun + 1]) {
      throw Site.changedMeanwhile(steps().get(begun).paths().getFirst());
    }
    begun++;
  }

  Content saved(int step) {
    return Content.of(channel::read, starts[step], steps().get(step).savedBytes());
  }

  boolean isIntact(int step) throws IOException {
    var checksum = new CRC32C();
    saved(step).writeTo(checksum::update);
    ByteBuffer stored = ByteBuffer.allocate(Integer.BYTES);
    return channel.read(stored, starts[step + 1] - Integer.BYTES) == Integer.BYTES
        && stored.getInt(0) == (int) checksum.getValue();
  }

  /** Copies a step's saved bytes to a file of their own, which no retention removes. */
  Path rescue(int step) throws IOException {
    Path copy = path.resolveSibling("rescued-" + Handles.keyOf(id()) + "-" + step);
    try (OutputStream out = Files.newOutputStream(copy, CREATE, WRITE, SYNC)) {
      saved(step).writeTo(Channels.newChannel(out)::write);
    }
    return copy;
  }

  /** Notes that the last step begun has been rolled back. */
  void retreat() throws IOException {
    channel.truncate(starts[--begun]);
    sync();
  }

  void sync() throws IOException {
    channel.force(true);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private void write(ByteBuffer bytes) throws IOException {
    try {
      while (bytes.hasRemaining()) {
        channel.write(bytes);
      }
    } catch (IOException e) {
      throw DiskException.of(e, path);
    }
  }
}
