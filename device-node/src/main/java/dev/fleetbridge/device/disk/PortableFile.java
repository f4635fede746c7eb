package dev.fleetbridge.device.disk;

import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** A regular file, read and written through a channel. */
final class PortableFile extends PortableHandle implements OpenFile {
  private final FileChannel channel;
  private final Stat opened;

  PortableFile(Path path, FileChannel channel, Stat opened) {
    super(path);
    this.channel = channel;
    this.opened = opened;
  }

  @Override
  public Stat opened() {
    return opened;
  }

  @Override
  public int read(ByteBuffer into, long position) throws DiskException {
    return get(path(), () -> Math.max(0, channel.read(into, position)));
  }

  @Override
  public void append(ByteBuffer bytes) throws DiskException {
    while (bytes.hasRemaining()) {
      run(path(), () -> channel.write(bytes, channel.size()));
    }
  }

  @Override
  public void truncate(long length) throws DiskException {
    run(path(), () -> channel.truncate(length));
  }

  @Override
  public void sync() throws DiskException {
    run(path(), () -> channel.force(true));
  }

  @Override
  public void close() {
    release(channel);
  }
}
