package dev.fleetbridge.device.sandbox.broker;

import dev.fleetbridge.device.linux.Kernel;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The system calls that a filter looks at, with their numbers on x86-64 and ARM64, or -1. */
enum FilteredCall {
  /** Any that is not named here. */
  OTHER(-1, -1),
  IOCTL(16, 29),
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

  SECCOMP(317, 277),
  PRCTL(157, 167),
  SIGACTION(13, 134),
  LANDLOCK_CREATE_RULESET(444, 444),
  OPENAT2(437, 437),
  OPEN_BY_HANDLE_AT(304, 265),
  OPEN(2, -1),
  OPENAT(257, 56),

  // From here to FCHMODAT2, the broker always makes the call.
  CREAT(85, -1),
  TRUNCATE(76, 45),
  MKDIR(83, -1),
  MKDIRAT(258, 34),
  MKNOD(133, -1),
  MKNODAT(259, 33),
  SYMLINK(88, -1),
  SYMLINKAT(266, 36),
  LINK(86, -1),
  LINKAT(265, 37),
  UNLINK(87, -1),
  RMDIR(84, -1),
  UNLINKAT(263, 35),
  RENAME(82, -1),
  RENAMEAT(264, 38),
  RENAMEAT2(316, 276),
  CHMOD(90, -1),
  FCHMOD(91, 52),
  FCHMODAT(268, 53),
  FCHMODAT2(452, 452),

  // Landlock does not govern metadata, so beside it the broker makes this one too.
  UTIMENSAT(280, 88),

  // From here to FILE_SETATTR, it is refused beside Landlock.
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

  static final Set<FilteredCall> ALWAYS_BROKERED = Set.copyOf(EnumSet.range(CREAT, FCHMODAT2));

  private static final Map<Integer, FilteredCall> BY_NUMBER =
      Stream.of(values())
          .filter(call -> call.number >= 0)
          .collect(Collectors.toMap(call -> call.number, call -> call));

  final int number;

  FilteredCall(int onX64, int onArm64) {
    number = Kernel.IS_ARM64 ? onArm64 : onX64;
  }

  static FilteredCall numbered(int number) {
    return BY_NUMBER.getOrDefault(number, OTHER);
  }
}
