package dev.fleetbridge.device.documents.office;

import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;

/** Holds a part to the size and checksum that the zip's directory declares. */
final class PartStream extends CheckedInputStream {
  private final ZipEntry entry;
  private long count;

  PartStream(InputStream plain, ZipEntry entry) {
    super(plain, new CRC32());
    this.entry = entry;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    int read = super.read(into, offset, length);
    count += Math.max(read, 0);
    if (count > entry.getSize()) {
      throw new IOException("a part unpacks to more than it declares, as in a zip bomb");
    }
    if (count == entry.getSize() && getChecksum().getValue() != entry.getCrc()) {
      throw new IOException("a part fails its checksum");
    }
    return read;
  }
}
