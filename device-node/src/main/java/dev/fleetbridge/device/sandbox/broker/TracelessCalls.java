package dev.fleetbridge.device.sandbox.broker;

import dev.fleetbridge.device.linux.Kernel;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The system calls that leave nothing behind in a sandbox once the caller has gone. Any other, also
 * one that a later kernel adds, is taken to leave a trace.
 */
final class TracelessCalls {
  /** Each with its numbers on x86-64 and on ARM64, or -1. */
  private static final String TABLE =
      """
          # Open files
          read:0:63 write:1:64 pread64:17:67 pwrite64:18:68 readv:19:65 writev:20:66 preadv:295:69
          pwritev:296:70 preadv2:327:286 pwritev2:328:287 close:3:57 close_range:436:436 lseek:8:62
          dup:32:23 dup2:33:-1 dup3:292:24 pipe:22:-1 pipe2:293:59 fcntl:72:25 flock:73:32
          fsync:74:82 fdatasync:75:83 ftruncate:77:46 fallocate:285:47 fadvise64:221:223
          readahead:187:213 sync_file_range:277:84 sendfile:40:71 splice:275:76 tee:276:77
          vmsplice:278:75 copy_file_range:326:285 getdents:78:-1 getdents64:217:61
          # Looking at names
          stat:4:-1 fstat:5:80 lstat:6:-1 newfstatat:262:79 statx:332:291 statfs:137:43
          fstatfs:138:44 access:21:-1 faccessat:269:48 faccessat2:439:439 readlink:89:-1
          readlinkat:267:78 getxattr:191:8 lgetxattr:192:9 fgetxattr:193:10 listxattr:194:11
          llistxattr:195:12 flistxattr:196:13 getcwd:79:17 chdir:80:49 fchdir:81:50 umask:95:166
          # Its memory
          mmap:9:222 munmap:11:215 mremap:25:216 mprotect:10:226 madvise:28:233 msync:26:227
          mincore:27:232 mlock:149:228 munlock:150:229 brk:12:214 membarrier:324:283
          memfd_create:319:279 get_mempolicy:239:236
          # Its life
          clone:56:220 clone3:435:435 fork:57:-1 vfork:58:-1 execve:59:221 execveat:322:281
          exit:60:93 exit_group:231:94 wait4:61:260 waitid:247:95 arch_prctl:158:-1
          set_tid_address:218:96 set_robust_list:273:99 rseq:334:293 futex:202:98 sched_yield:24:124
          sched_getaffinity:204:123 getcpu:309:168 setsid:112:157 setpgid:109:154 setrlimit:160:164
          setuid:105:146 setgid:106:144 setresuid:117:147 setresgid:119:149
          # Asking about itself
          getpid:39:172 getppid:110:173 gettid:186:178 getuid:102:174 geteuid:107:175 getgid:104:176
          getegid:108:177 getresuid:118:148 getresgid:120:150 getgroups:115:158 getpgrp:111:-1
          getpgid:121:155 getsid:124:156 getrlimit:97:163 getrusage:98:165 getpriority:140:141
          capget:125:90 times:100:153 uname:63:160 sysinfo:99:179 getrandom:318:278
          # Signals, which the first process ignores
          rt_sigaction:13:134 rt_sigprocmask:14:135 rt_sigreturn:15:139 rt_sigsuspend:130:133
          rt_sigtimedwait:128:137 rt_sigpending:127:136 sigaltstack:131:132 signalfd4:289:74
          kill:62:129 tkill:200:130 tgkill:234:131 pause:34:-1 alarm:37:-1 setitimer:38:103
          getitimer:36:102 timer_create:222:107 timer_settime:223:110 timer_delete:226:111
          restart_syscall:219:128
          # Time
          nanosleep:35:101 clock_nanosleep:230:115 clock_gettime:228:113 clock_getres:229:114
          gettimeofday:96:169 time:201:-1 timerfd_create:283:85 timerfd_settime:286:86
          # Waiting
          poll:7:-1 ppoll:271:73 select:23:-1 pselect6:270:72 epoll_create:213:-1
          epoll_create1:291:20 epoll_ctl:233:21 epoll_wait:232:-1 epoll_pwait:281:22
          epoll_pwait2:441:441 eventfd2:290:19 inotify_init1:294:26 inotify_add_watch:254:27
          inotify_rm_watch:255:28
          # Sockets, as making one of the network is not among these
          socketpair:53:199 accept:43:202 accept4:288:242 sendto:44:206 recvfrom:45:207
          sendmsg:46:211 recvmsg:47:212 sendmmsg:307:269 recvmmsg:299:243 shutdown:48:210
          getsockname:51:204 getpeername:52:205 getsockopt:55:209 setsockopt:54:208
          """;

  /** The requests that ask about a terminal or a pipe, or set a descriptor's own flags. */
  static final List<Integer> CONTROLS =
      List.of(0x5401, 0x802c542a, 0x540f, 0x5413, 0x541b, 0x5421, 0x5450, 0x5451);

  private TracelessCalls() {}

  static IntStream numbers() {
    return Pattern.compile(":(\\d+):(-?\\d+)")
        .matcher(TABLE)
        .results()
        .mapToInt(call -> Integer.parseInt(call.group(Kernel.IS_ARM64 ? 2 : 1)))
        .filter(number -> number >= 0);
  }
}
