package dev.fleetbridge.device.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** The one downcall that every {@link Syscall} goes through, so that linking is paid once. */
public final class Kernel {
  public static final boolean IS_ARM64 = System.getProperty("os.arch").equals("aarch64");

  /** Whether {@link Syscall} can be used here at all. */
  public static final boolean IS_LINUX =
      System.getProperty("os.name").equals("Linux")
          && (IS_ARM64 || System.getProperty("os.arch").equals("amd64"));

  private Kernel() {}

  static long call(long number, long a, long b, long c, long d, long e) {
    try {
      MemorySegment state = Downcall.STATE.get();
      long result = (long) Downcall.SYSCALL.invokeExact(state, number, a, b, c, d, e, 0L);
      return result == -1 ? -state.get(JAVA_INT, Downcall.ERRNO_OFFSET) : result;
    } catch (RuntimeException | Error failure) {
      throw failure;
    } catch (Throwable impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** Linked on first use, which never happens on another OS. */
  private static final class Downcall {
    static final long ERRNO_OFFSET =
        Linker.Option.captureStateLayout()
            .byteOffset(MemoryLayout.PathElement.groupElement("errno"));

    static final ThreadLocal<MemorySegment> STATE =
        ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(Linker.Option.captureStateLayout()));

    @SuppressWarnings("restricted")
    static final MethodHandle SYSCALL =
        Linker.nativeLinker()
            .downcallHandle(
                Linker.nativeLinker().defaultLookup().findOrThrow("syscall"),
                FunctionDescriptor.of(
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG,
                    JAVA_LONG),
                Linker.Option.firstVariadicArg(1),
                Linker.Option.captureCallState("errno"));
  }
}
