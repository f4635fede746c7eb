package dev.fleetbridge.device.linux;

/** The system calls in use, with their numbers on the two supported processors. */
public enum Syscall {
  READ(0, 63),
  WRITE(1, 64),
  CLOSE(3, 57),
  LSEEK(8, 62),
  IOCTL(16, 29),
  PREAD64(17, 67),
  PWRITE64(18, 68),
  KILL(62, 129),
  FCNTL(72, 25),
  FSYNC(74, 82),
  TRUNCATE(76, 45),
  FTRUNCATE(77, 46),
  FCHMOD(91, 52),
  FCHOWN(93, 55),
  UMASK(95, 166),
  GETEUID(107, 175),
  GETSID(124, 156),
  CAPSET(126, 91),
  FSTATFS(138, 44),
  SETPRIORITY(141, 140),
  PRCTL(157, 167),
  FSETXATTR(190, 7),
  FGETXATTR(193, 10),
  FLISTXATTR(196, 13),
  FREMOVEXATTR(199, 16),
  GETDENTS64(217, 61),
  INOTIFY_ADD_WATCH(254, 27),
  INOTIFY_RM_WATCH(255, 28),
  OPENAT(257, 56),
  MKDIRAT(258, 34),
  MKNODAT(259, 33),
  NEWFSTATAT(262, 79),
  UNLINKAT(263, 35),
  LINKAT(265, 37),
  SYMLINKAT(266, 36),
  READLINKAT(267, 78),
  FCHMODAT(268, 53),
  PPOLL(271, 73),
  UNSHARE(272, 97),
  SYNC_FILE_RANGE(277, 84),
  UTIMENSAT(280, 88),
  INOTIFY_INIT1(294, 26),
  PRLIMIT(302, 261),
  SYNCFS(306, 267),
  PROCESS_VM_READV(310, 270),
  RENAMEAT2(316, 276),
  SECCOMP(317, 277),
  MEMFD_CREATE(319, 279),
  STATX(332, 291),
  PIDFD_OPEN(434, 434),
  CLOSE_RANGE(436, 436),
  OPENAT2(437, 437),
  LANDLOCK_CREATE_RULESET(444, 444),
  LANDLOCK_ADD_RULE(445, 445),
  LANDLOCK_RESTRICT_SELF(446, 446);

  private final int number;

  Syscall(int onX64, int onArm64) {
    number = Kernel.IS_ARM64 ? onArm64 : onX64;
  }

  /**
   * Makes the call. Pointers are passed as addresses, so their arena must stay open.
   *
   * @return the result, or the negated errno
   */
  public long call(long a, long b, long c, long d, long e) {
    return Kernel.call(number, a, b, c, d, e);
  }

  public long call(long a, long b, long c, long d) {
    return call(a, b, c, d, 0);
  }

  public long call(long a, long b, long c) {
    return call(a, b, c, 0, 0);
  }

  public long call(long a, long b) {
    return call(a, b, 0, 0, 0);
  }

  public long call(long a) {
    return call(a, 0, 0, 0, 0);
  }
}
