package dev.fleetbridge.device.sandbox.broker;

import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.linux.Flags;
import dev.fleetbridge.device.linux.Kernel;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The seccomp programs that close what mounts and Landlock leave open. */
public final class SyscallFilter {
  static final int LOAD_FILTER = 22;

  private static final int SET_DUMPABLE = 4;
  private static final int LOAD = 0x20;
  private static final int AND = 0x54;
  private static final int IF_EQUAL = 0x15;
  private static final int IF_AT_LEAST = 0x35;
  private static final int RETURN = 0x06;
  private static final int ALLOW = 0x7fff0000;
  private static final int ASK_BROKER = 0x7fc00000;
  private static final int FAIL_WITH = 0x00050000;

  private static final int ALL_BITS = -1;
  private static final int UNIX = 1;
  private static final int INET = 2;
  private static final int INET6 = 10;
  private static final int NETLINK = 16;
  private static final int STREAM = 1;
  private static final int SEQPACKET = 5;
  private static final int NEW_USER_NAMESPACE = 0x10000000;

  private final ByteBuffer code = ByteBuffer.allocate(4096).order(ByteOrder.nativeOrder());

  /** For bubblewrap itself, and so for all that it starts. */
  public static byte[] aroundNamespaces() {
    return new SyscallFilter().brokerFiles(ALLOW).finish(ALLOW);
  }

  /** The same, and the broker also hears of each call that could leave a trace. */
  public static byte[] aroundReusedNamespaces() {
    // A mere handle could be on the first process's pipes, and no longer show whose they are.
    var filter = new SyscallFilter().brokerFiles(ASK_BROKER);
    TracelessCalls.numbers().forEach(number -> filter.decide(number, ALLOW));
    filter.choose(FilteredCall.PRLIMIT, 0, ALL_BITS, ALLOW, ASK_BROKER, 0);
    int[] controls = TracelessCalls.CONTROLS.stream().mapToInt(request -> request).toArray();
    filter.choose(FilteredCall.IOCTL, 1, ALL_BITS, ALLOW, ASK_BROKER, controls);
    return filter.finish(ASK_BROKER);
  }

  /** For a command whose network, processes and mounts are its own. */
  public static byte[] insideNamespaces(boolean unixSockets) {
    return new SyscallFilter().confine(true, unixSockets).finish(ALLOW);
  }

  /** For a command that shares all of those with the host. */
  public static byte[] besideLandlock(boolean network, boolean unixSockets) {
    var filter = new SyscallFilter().brokerFiles(ALLOW).confine(network, unixSockets);
    filter.decide(FilteredCall.UTIMENSAT, ASK_BROKER);
    filter.decide(FilteredCall.SETSID, ASK_BROKER);
    EnumSet.range(FilteredCall.CHOWN, FilteredCall.FUTIMESAT)
        .forEach(call -> filter.fail(call, Errno.EPERM));
    // As on a file system without attributes, which programs cope with.
    EnumSet.range(FilteredCall.SETXATTR, FilteredCall.FILE_SETATTR)
        .forEach(call -> filter.fail(call, Errno.EOPNOTSUPP));
    EnumSet.range(FilteredCall.SHMGET, FilteredCall.MSGCTL)
        .forEach(call -> filter.fail(call, Errno.EPERM));
    // Only its own limits, not the node's.
    filter.allowOnly(FilteredCall.PRLIMIT, 0, ALL_BITS, 0);
    return filter.finish(ALLOW);
  }

  private SyscallFilter() {
    refuseOtherNumberings();
  }

  private SyscallFilter brokerFiles(int forHandles) {
    brokerOpening(FilteredCall.OPEN, 1, forHandles);
    brokerOpening(FilteredCall.OPENAT, 2, forHandles);
    FilteredCall.ALWAYS_BROKERED.forEach(call -> decide(call, ASK_BROKER));
    choose(FilteredCall.PRCTL, 0, ALL_BITS, ASK_BROKER, ALLOW, LOAD_FILTER, SET_DUMPABLE);
    choose(FilteredCall.SIGACTION, 0, ALL_BITS, ASK_BROKER, ALLOW, ChildSignals.SIGCHLD);
    return this;
  }

  /** A mere handle gives no content, and whatever turns it into more is brokered in its turn. */
  private void brokerOpening(FilteredCall call, int flags, int forHandles) {
    if (call.number >= 0) {
      choose(call, flags, Flags.O_PATH, ASK_BROKER, forHandles, 0);
    }
  }

  private SyscallFilter confine(boolean internet, boolean unixSockets) {
    int[] families =
        IntStream.of(UNIX, INET, INET6, NETLINK)
            .filter(family -> family == UNIX ? unixSockets : internet)
            .toArray();
    allowOnly(FilteredCall.SOCKET, 0, ALL_BITS, families);
    if (!unixSockets) {
      // One end of a datagram pair can still send to any named socket.
      allowOnly(FilteredCall.SOCKETPAIR, 1, 0xf, STREAM, SEQPACKET);
    }
    // In a namespace of its own making, a command could rename a file that a mount guards here.
    allowOnly(FilteredCall.CLONE, 0, NEW_USER_NAMESPACE, 0);
    allowOnly(FilteredCall.UNSHARE, 0, NEW_USER_NAMESPACE, 0);
    // With a listener of its own, a command could answer its calls once the broker has gone.
    allowOnly(FilteredCall.SECCOMP, 1, FilteredThread.WITH_LISTENER, 0);
    // Its own rules would not bind the broker, so a program must not believe that they hold.
    fail(FilteredCall.LANDLOCK_CREATE_RULESET, Errno.ENOSYS);
    // A filter cannot see what the first four reach, and keyrings hold the user's secrets.
    Stream.of(
            FilteredCall.CLONE3,
            FilteredCall.OPENAT2,
            FilteredCall.OPEN_BY_HANDLE_AT,
            FilteredCall.IO_URING_SETUP,
            FilteredCall.ADD_KEY,
            FilteredCall.REQUEST_KEY,
            FilteredCall.KEYCTL)
        .forEach(call -> fail(call, Errno.ENOSYS));
    return this;
  }

  /** 32-bit and x32 programs number their calls differently. It leaves the call's number loaded. */
  private void refuseOtherNumberings() {
    emit(LOAD, 0, 0, 4);
    emit(IF_EQUAL, 1, 0, Kernel.IS_ARM64 ? 0xc00000b7 : 0xc000003e);
    emit(RETURN, 0, 0, FAIL_WITH | Errno.ENOSYS);
    emit(LOAD, 0, 0, 0);
    emit(IF_AT_LEAST, 0, 1, 0x40000000);
    emit(RETURN, 0, 0, FAIL_WITH | Errno.ENOSYS);
  }

  private void fail(FilteredCall call, int errno) {
    decide(call, FAIL_WITH | errno);
  }

  private void decide(FilteredCall call, int verdict) {
    decide(call.number, verdict);
  }

  private void decide(int number, int verdict) {
    if (number >= 0) {
      emit(IF_EQUAL, 0, 1, number);
      emit(RETURN, 0, 0, verdict);
    }
  }

  private void allowOnly(FilteredCall call, int argument, int mask, int... values) {
    choose(call, argument, mask, ALLOW, FAIL_WITH | Errno.EPERM, values);
  }

  private void choose(
      FilteredCall call, int argument, int mask, int ifAmong, int otherwise, int... values) {
    emit(IF_EQUAL, 0, values.length + 4, call.number);
    emit(LOAD, 0, 0, offsetOf(argument));
    emit(AND, 0, 0, mask);
    for (int i = 0; i < values.length; i++) {
      emit(IF_EQUAL, values.length - i, 0, values[i]);
    }
    emit(RETURN, 0, 0, otherwise);
    emit(RETURN, 0, 0, ifAmong);
  }

  private static int offsetOf(int argument) {
    return 16 + 8 * argument;
  }

  private byte[] finish(int otherwise) {
    emit(RETURN, 0, 0, otherwise);
    return Arrays.copyOf(code.array(), code.position());
  }

  private void emit(int operation, int skipIfTrue, int skipIfFalse, int value) {
    code.putShort((short) operation).put((byte) skipIfTrue).put((byte) skipIfFalse).putInt(value);
  }
}
