package dev.fleetbridge.device.repo.sources;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.device.confinement.Place;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.device.text.Encoding;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Optional;

/** Reads small text files whole, however they were saved. */
public final class SourceText {
  /** A larger file is data, or generated. */
  public static final int MAX_BYTES = 4 << 20;

  private SourceText() {}

  /** With line feeds for line ends. Empty if the file is binary. */
  public static String of(OpenFile file) throws IOException {
    long size = file.opened().size();
    if (Encoding.ofHead(ByteBuffer.wrap(file.bytes(0, (int) Math.min(size, Encoding.HEAD_BYTES))))
        == null) {
      return "";
    }
    if (size > MAX_BYTES) {
      throw new IOException("it is larger than " + (MAX_BYTES >> 20) + " MiB");
    }
    String text = requireNonNullElse(Encoding.textOf(file.bytes(0, (int) size)), "");
    return text.indexOf('\n') < 0 ? text.replace('\r', '\n') : text.replace("\r\n", "\n");
  }

  /** Empty if there is no such file in reach, or it cannot be read. */
  public static Optional<String> at(Roots roots, Path path) {
    try {
      Place place = roots.locate(path.toString());
      if (roots.stat(place) == null) {
        return Optional.empty();
      }
      try (OpenFile file = roots.openFile(place)) {
        return Optional.of(of(file));
      }
    } catch (IOException | Refusal unusable) {
      return Optional.empty();
    }
  }
}
