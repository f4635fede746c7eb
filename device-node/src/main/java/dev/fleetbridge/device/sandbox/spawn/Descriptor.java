package dev.fleetbridge.device.sandbox.spawn;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.linux.Flags;
import dev.fleetbridge.device.linux.Syscall;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;

/**
 * A Linux file descriptor that no child inherits unless it is handed over. One thread at a time.
 */
public final class Descriptor implements AutoCloseable {
  /** What any pipe takes without waiting for a reader. */
  public static final int PIPE_BYTES = 4096;

  private static final int RESOLVE_NO_SYMLINKS = 0x04;
  private static final int CLOSED = -1;

  private int number;

  /** The two ends of a pipe. */
  public record Pipe(Descriptor reading, Descriptor writing) {}

  private Descriptor(int number) {
    this.number = number;
  }

  /** Takes over what a system call returned, or fails with its error. */
  public static Descriptor of(long result, String what) throws IOException {
    return new Descriptor((int) check(result, what));
  }

  public static long check(long result, String what) throws IOException {
    if (result < 0) {
      throw new IOException(what + " failed with errno " + -result);
    }
    return result;
  }

  public static Pipe pipe() throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment ends = arena.allocate(JAVA_INT, 2);
      if (Libc.PIPE2.call(ends.address(), Flags.O_CLOEXEC) != 0) {
        throw new IOException("The node has too many files open to make a pipe");
      }
      return new Pipe(
          new Descriptor(ends.getAtIndex(JAVA_INT, 0)),
          new Descriptor(ends.getAtIndex(JAVA_INT, 1)));
    }
  }

  /** A pipe's reading end, which holds these few bytes and then ends. */
  public static Descriptor holding(byte[] content) throws IOException {
    Pipe pipe = pipe();
    try (OutputStream writing = pipe.writing().asOutput()) {
      writing.write(content);
    }
    return pipe.reading();
  }

  /** A handle on what a real path names. It fails if any part of the path has become a link. */
  public static Descriptor naming(Path realPath) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment how =
          arena.allocateFrom(JAVA_LONG, Flags.O_PATH | Flags.O_CLOEXEC, 0, RESOLVE_NO_SYMLINKS);
      long name = arena.allocateFrom(realPath.toString()).address();
      return of(
          Syscall.OPENAT2.call(Flags.AT_FDCWD, name, how.address(), how.byteSize()),
          "Opening " + realPath);
    }
  }

  static Descriptor open(String path, int flags) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      return of(
          Syscall.OPENAT.call(
              Flags.AT_FDCWD, arena.allocateFrom(path).address(), flags | Flags.O_CLOEXEC),
          "Opening " + path);
    }
  }

  /** Gives the number to a new owner, who closes it. */
  public int detach() {
    int given = number;
    number = CLOSED;
    return given;
  }

  public int number() {
    return number;
  }

  /**
   * A stream that owns this descriptor. An error ends it, which is how a terminal reports its end.
   */
  public InputStream asInput() {
    return new InputStream() {
      @Override
      public int read() {
        var one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] bytes, int offset, int length) {
        if (length == 0) {
          return 0;
        }
        try (Arena arena = Arena.ofConfined()) {
          MemorySegment buffer = arena.allocate(length);
          int count = (int) transfer(Syscall.READ, buffer);
          if (count <= 0) {
            return -1;
          }
          MemorySegment.copy(buffer, JAVA_BYTE, 0, bytes, offset, count);
          return count;
        }
      }

      @Override
      public void close() {
        Descriptor.this.close();
      }
    };
  }

  /** A stream that owns this descriptor. */
  public OutputStream asOutput() {
    return new OutputStream() {
      @Override
      public void write(int one) throws IOException {
        write(new byte[] {(byte) one});
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
          MemorySegment rest = arena.allocateFrom(JAVA_BYTE, bytes).asSlice(offset, length);
          while (rest.byteSize() > 0) {
            rest = rest.asSlice(check(transfer(Syscall.WRITE, rest), "Writing to the process"));
          }
        }
      }

      @Override
      public void close() {
        Descriptor.this.close();
      }
    };
  }

  @Override
  public void close() {
    if (number != CLOSED) {
      Syscall.CLOSE.call(number);
      number = CLOSED;
    }
  }

  private long transfer(Syscall call, MemorySegment buffer) {
    long result;
    do {
      result = call.call(number, buffer.address(), buffer.byteSize());
    } while (result == -Errno.EINTR);
    return result;
  }
}
