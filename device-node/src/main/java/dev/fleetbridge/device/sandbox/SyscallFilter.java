package dev.fleetbridge.device.sandbox;

import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.linux.Kernel;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The seccomp programs that close what mounts and Landlock leave open. */
final class SyscallFilter {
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

  /** For a command whose network, processes and mounts are its own. */
  static byte[] insideNamespaces(boolean unixSockets) {
    return new SyscallFilter(true, unixSockets).finish();
  }

  /** For a command that shares all of those with the host. */
  static byte[] besideLandlock(boolean network, boolean unixSockets) {
    var filter = new SyscallFilter(network, unixSockets);
    EnumSet.range(FilteredCall.CHMOD, FilteredCall.UTIMENSAT)
        .forEach(call -> filter.decide(call, ASK_BROKER));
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
    return filter.finish();
  }

  private SyscallFilter(boolean internet, boolean unixSockets) {
    refuseOtherNumberings();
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
    // A filter cannot see the arguments of the first two, and keyrings hold the user's secrets.
    Stream.of(
            FilteredCall.CLONE3,
            FilteredCall.IO_URING_SETUP,
            FilteredCall.ADD_KEY,
            FilteredCall.REQUEST_KEY,
            FilteredCall.KEYCTL)
        .forEach(call -> fail(call, Errno.ENOSYS));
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
    if (call.number >= 0) {
      emit(IF_EQUAL, 0, 1, call.number);
      emit(RETURN, 0, 0, verdict);
    }
  }

  private void allowOnly(FilteredCall call, int argument, int mask, int... values) {
    emit(IF_EQUAL, 0, values.length + 4, call.number);
    emit(LOAD, 0, 0, offsetOf(argument));
    emit(AND, 0, 0, mask);
    for (int i = 0; i < values.length; i++) {
      emit(IF_EQUAL, values.length - i, 0, values[i]);
    }
    emit(RETURN, 0, 0, FAIL_WITH | Errno.EPERM);
    emit(RETURN, 0, 0, ALLOW);
  }

  private static int offsetOf(int argument) {
    return 16 + 8 * argument;
  }

  private byte[] finish() {
    emit(RETURN, 0, 0, ALLOW);
    return Arrays.copyOf(code.array(), code.position());
  }

  private void emit(int operation, int skipIfTrue, int skipIfFalse, int value) {
    code.putShort((short) operation).put((byte) skipIfTrue).put((byte) skipIfFalse).putInt(value);
  }
}
