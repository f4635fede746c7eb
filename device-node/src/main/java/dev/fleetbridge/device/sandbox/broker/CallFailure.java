package dev.fleetbridge.device.sandbox.broker;

/** The error that a command's system call ends in. */
final class CallFailure extends Exception {
  private static final long serialVersionUID = 1;

  final int errno;

  CallFailure(int errno) {
    super(null, null, false, false);
    this.errno = errno;
  }

  /** Passes on what a system call returned, unless it is an error. */
  static long check(long result) throws CallFailure {
    if (result < 0) {
      throw new CallFailure((int) -result);
    }
    return result;
  }
}
