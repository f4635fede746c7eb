package dev.fleetbridge.device.disk;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** One thread's native memory for the arguments and results of system calls. */
final class Scratch {
  /** Holds any extended attribute, and any list of their names. */
  static final int DATA_BYTES = 64 * 1024;

  private static final int NAME_BYTES = 4096;
  private static final int STRUCT_BYTES = 256;
  private static final ThreadLocal<Scratch> OF_THREAD = ThreadLocal.withInitial(Scratch::new);

  private final Arena arena = Arena.ofAuto();
  private final MemorySegment firstName = arena.allocate(NAME_BYTES + 2);
  private final MemorySegment secondName = arena.allocate(NAME_BYTES + 2);
  final MemorySegment struct = arena.allocate(STRUCT_BYTES, Long.BYTES);
  final MemorySegment data = arena.allocate(DATA_BYTES, Long.BYTES);

  private Scratch() {}

  static Scratch get() {
    return OF_THREAD.get();
  }

  /** The address of the name as a C string, good until the next call. */
  long name(String name) {
    return put(name, firstName);
  }

  long secondName(String name) {
    return put(name, secondName);
  }

  /** A copy of the start of {@link #data}. */
  byte[] dataBytes(long count) {
    return data.asSlice(0, count).toArray(JAVA_BYTE);
  }

  /** What is cut here is still longer than PATH_MAX, so the kernel refuses it. */
  private static long put(String name, MemorySegment slot) {
    byte[] bytes = NameBytes.encode(name);
    int length = Math.min(bytes.length, NAME_BYTES + 1);
    MemorySegment.copy(bytes, 0, slot, JAVA_BYTE, 0, length);
    slot.set(JAVA_BYTE, length, (byte) 0);
    return slot.address();
  }
}
