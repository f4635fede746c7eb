package dev.fleetbridge.device.sandbox;

import dev.fleetbridge.device.linux.Kernel;
import java.util.stream.Stream;

/** The system calls that a filter looks at, with their numbers on x86-64 and ARM64, or -1. */
enum FilteredCall {
  SOCKET(41, 198),
  SOCKETPAIR(53, 199),
  CLONE(56, 220),
  CLONE3(435, 435),
  UNSHARE(272, 97),
  IO_URING_SETUP(425, 425),
  ADD_KEY(248, 217),
  REQUEST_KEY(249, 218),
  KEYCTL(250, 219),
  SETSID(112, 157),
  PRLIMIT(302, 261),

  // Landlock does not govern metadata. From here to UTIMENSAT, the node makes the change.
  CHMOD(90, -1),
  FCHMOD(91, 52),
  FCHMODAT(268, 53),
  FCHMODAT2(452, 452),
  UTIMENSAT(280, 88),

  // From here to FILE_SETATTR, it is refused.
  CHOWN(92, -1),
  FCHOWN(93, 55),
  LCHOWN(94, -1),
  FCHOWNAT(260, 54),
  UTIME(132, -1),
  UTIMES(235, -1),
  FUTIMESAT(261, -1),
  SETXATTR(188, 5),
  LSETXATTR(189, 6),
  FSETXATTR(190, 7),
  SETXATTRAT(463, 463),
  REMOVEXATTR(197, 14),
  LREMOVEXATTR(198, 15),
  FREMOVEXATTR(199, 16),
  REMOVEXATTRAT(466, 466),
  FILE_SETATTR(469, 469),

  // From here to MSGCTL, they reach the host's shared memory, semaphores and queues.
  SHMGET(29, 194),
  SHMAT(30, 196),
  SHMCTL(31, 195),
  SEMGET(64, 190),
  SEMOP(65, 193),
  SEMCTL(66, 191),
  SEMTIMEDOP(220, 192),
  MSGGET(68, 186),
  MSGSND(69, 189),
  MSGRCV(70, 188),
  MSGCTL(71, 187);

  final int number;

  FilteredCall(int onX64, int onArm64) {
    number = Kernel.IS_ARM64 ? onArm64 : onX64;
  }

  static FilteredCall numbered(int number) {
    return Stream.of(values()).filter(call -> call.number == number).findFirst().orElseThrow();
  }
}
