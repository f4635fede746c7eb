package dev.fleetbridge.device.sandbox.broker;

import dev.fleetbridge.device.linux.Errno;
import dev.fleetbridge.device.linux.Flags;
import java.util.List;

/** Finds what /dev/tty means to a caller. Opened by the node, it would be the owner's terminal. */
final class ControllingTerminal {
  private static final int MAJOR = 5;

  /** Where programs keep theirs. The last is bash's. */
  private static final List<Integer> USUAL_DESCRIPTORS = List.of(0, 1, 2, 10, 255);

  private ControllingTerminal() {}

  static boolean isNamedBy(Handle file) throws CallFailure {
    return file.isDevice(MAJOR, 0);
  }

  /** It is looked for among the descriptors of the caller and of its session's leader. */
  static Handle of(Caller caller) throws CallFailure {
    String stat = caller.describe("stat");
    String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    long device = Long.parseLong(fields[4]);
    for (String process : List.of(String.valueOf(caller.notice.thread()), fields[3])) {
      for (int descriptor : device == 0 ? List.<Integer>of() : USUAL_DESCRIPTORS) {
        try {
          Handle open =
              caller.hold(
                  Handle.open(
                      Flags.AT_FDCWD, "/proc/" + process + "/fd/" + descriptor, Flags.O_PATH, 0));
          if (open.isDevice(device >> 8 & 0xfff, (device & 0xff) | (device >> 12 & 0xfff00))) {
            return open;
          }
        } catch (CallFailure notOpen) {
          // Another may be.
        }
      }
    }
    throw new CallFailure(Errno.ENXIO);
  }
}
