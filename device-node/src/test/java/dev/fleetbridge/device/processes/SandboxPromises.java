package dev.fleetbridge.device.processes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Handles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every backend promises, each with a real command and an allowed twin. */
abstract class SandboxPromises {
  static final String SHELL = "mode: unrestricted";
  static final String DENIED =
      "(?s).*(Permission denied|No such file|Read-only file system|not permitted|nonexistent).*";

  @AutoClose CommandDevice device;

  abstract void chooseBackend() throws IOException;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    device = new CommandDevice(folder);
    chooseBackend();
  }

  @Test
  void it_writes_only_in_writable_roots_its_temp_folder_and_its_home() throws IOException {
    Path other = CommandDevice.write(device.outside.resolve("other"), "keep");
    Path shelved = CommandDevice.write(device.readOnlyRoot.resolve("shelved"), "keep");
    var modes = Files.getPosixFilePermissions(shelved);

    device.output("echo a > made && echo b > ~/lasting && echo c > $TMPDIR/passing && touch made");
    assertThat(
            device.output(
                "chmod 751 made && touch -d @86400 made && cp -p made copy && sed -i s/a/b/ copy && stat -c '%a %Y' made && stat -c %a copy"))
        .isEqualTo("751 86400\n751");
    assertThat(device.errors("touch -c -d @86400 " + shelved)).matches(DENIED);
    for (Path target : List.of(other, shelved, device.readOnlyRoot.resolve("new"))) {
      assertThat(device.errors("echo x > " + target)).matches(DENIED);
    }
    assertThat(device.errors("chmod 777 " + shelved)).matches(DENIED);
    assertThat(device.errors(": >> /proc/sys/kernel/hostname")).matches(DENIED);
    assertThat(device.errors("rm " + shelved)).matches(DENIED);
    assertThat(device.errors("ln -s " + other + " link && echo x > link")).matches(DENIED);

    assertThat(device.errors("chmod 777 link")).containsPattern("not permitted|dangling");
    assertThat(List.of(other, shelved)).allSatisfy(file -> assertThat(file).hasContent("keep"));
    assertThat(Files.getPosixFilePermissions(shelved)).isEqualTo(modes);
    assertThat(
            device
                .start(SHELL)
                .output("cat made ~/lasting; ls $TMPDIR/passing 2>/dev/null || true"))
        .isEqualTo("a\nb");
  }

  @Test
  void it_reads_only_roots_system_folders_and_toolchains() throws IOException {
    Path other = CommandDevice.write(device.outside.resolve("other"), "outside");
    Path key = CommandDevice.write(device.outside.resolve("deploy.key"), "secret");
    Path diary = CommandDevice.write(device.userHome.resolve("tools/diary"), "secret");
    Path library = CommandDevice.write(device.userHome.resolve("tools/lib/data"), "library");
    Path shelved = CommandDevice.write(device.readOnlyRoot.resolve("shelved"), "shelved");
    device.install("tool", "cat " + library);
    device.start(SHELL);

    assertThat(device.output("tool; cat " + shelved + "; head -c 4 /etc/passwd"))
        .isEqualTo("libraryshelvedroot");
    assertThat(List.of(other, diary, Path.of("/etc/shadow")))
        .allSatisfy(file -> assertThat(device.errors("head -c 0 " + file)).matches(DENIED));

    device.start(SHELL + ", readable: ['" + device.outside + "']");
    assertThat(device.output("cat " + other)).isEqualTo("outside");
    assertThat(device.errors("cat " + key)).matches(DENIED);
  }

  @Test
  void an_allowlisted_program_runs_wherever_it_lies() throws IOException {
    Path program =
        Files.copy(device.install("greet", "echo hello \"$1\""), device.outside.resolve("greet"));

    assertThat(
            device
                .start("mode: allowlist, allowlist: ['" + program + "']")
                .output(program + " \"it's\""))
        .isEqualTo("hello it's");
  }

  @Test
  void it_cannot_read_or_change_the_nodes_state_even_in_a_readable_folder() throws IOException {
    device.home = device.outside.resolve("state");
    Path journal = CommandDevice.write(device.home.resolve("journal/entry"), "keep");
    Path beside = CommandDevice.write(device.outside.resolve("beside"), "beside");
    device.start(SHELL + ", readable: ['" + device.outside + "']");

    assertThat(device.output("cat " + beside)).isEqualTo("beside");
    assertThat(
            List.of(
                "cat " + device.home + "/device.yaml",
                "ls " + device.home,
                "cat ~/../../device.yaml",
                "echo x > " + journal,
                "rm " + journal))
        .allSatisfy(line -> assertThat(device.errors(line)).matches(DENIED));
    assertThat(journal).hasContent("keep");
  }

  @Test
  void it_cannot_read_the_memory_or_environment_of_any_of_the_nodes_threads() throws IOException {
    device.environment.put("SERVICE_TOKEN", "secret");
    device.start(SHELL);
    String node = "/proc/" + ProcessHandle.current().pid();
    String readable =
        "for f in %s; do head -c 1 $f 2>/dev/null | grep -qa '' && echo $f; done; true";

    assertThat(
            device.output(
                readable.formatted(
                    "%1$s/environ %1$s/maps %1$s/task/*/environ %1$s/task/*/maps %1$s/fd/* %1$s/root/etc/passwd"
                        .formatted(node))))
        .isEmpty();
    assertThat(device.errors(": < " + node + "/mem")).matches(DENIED);
    assertThat(device.errors("kill -0 " + ProcessHandle.current().pid()))
        .containsPattern("No such process|not permitted");
    assertThat(device.output(readable.formatted("/proc/self/environ")))
        .isEqualTo("/proc/self/environ");
    assertThat(device.output("cat /proc/*/environ 2>/dev/null; grep CapEff /proc/self/status"))
        .contains("LC_ALL", "0000000000000000")
        .doesNotContain("SERVICE_TOKEN=secret");
  }

  @Test
  void it_reaches_the_network_only_when_policy_or_an_approval_allows() throws IOException {
    try (var server = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
      String connect =
          python(
              "socket.create_connection(('127.0.0.1', "
                  + server.getLocalPort()
                  + ")); print('in')");

      assertThat(device.errors(connect)).containsPattern("ConnectionRefusedError|PermissionError");
      assertThat(device.command(connect, "network", true).problem().code())
          .isEqualTo(ErrorCode.APPROVAL_REQUIRED);
      assertThat(device.command(connect, "network", true).approved(Risk.Kind.NETWORK).text())
          .endsWith("\nin\n");
      assertThat(device.start(SHELL + ", network: allow").output(connect)).isEqualTo("in");
      assertThat(
              device
                  .start(SHELL + ", network: never")
                  .command(connect, "network", true)
                  .approved(Risk.Kind.NETWORK)
                  .problem()
                  .code())
          .isEqualTo(ErrorCode.POLICY_DENIED);
    }
  }

  @Test
  void the_hosts_unix_sockets_stay_out_of_reach_even_with_the_network() throws IOException {
    for (Path socket : List.of(device.root.resolve("s"), device.outside.resolve("s"))) {
      try (var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
        server.bind(UnixDomainSocketAddress.of(socket));
        String connect = python("socket.socket(socket.AF_UNIX).connect('" + socket + "')");

        assertThat(device.start(SHELL + ", network: allow").errors(connect))
            .contains("PermissionError");
        device.output(python("a, b = socket.socketpair(); a.send(b'x'); assert b.recv(1) == b'x'"));
        device.start(SHELL + ", sandbox: off").output(connect);
      }
    }
  }

  @Test
  void the_hosts_abstract_sockets_stay_out_of_reach_even_where_unix_sockets_are_allowed()
      throws IOException {
    String name = "chr(0) + '" + Handles.create("test") + "'";
    String connect = python("socket.socket(socket.AF_UNIX).connect(" + name + ")");
    Process server =
        new ProcessBuilder(
                "sh",
                "-c",
                "PATH=/usr/bin:/bin exec "
                    + python(
                        "s = socket.socket(socket.AF_UNIX); s.bind("
                            + name
                            + "); s.listen(); print(flush=True); input()"))
            .start();
    try {
      assertThat(server.getInputStream().read()).isNotNegative();

      assertThat(device.start(SHELL + ", unix_sockets: true").errors(connect))
          .containsPattern("ConnectionRefusedError|PermissionError");
      assertThat(device.start(SHELL + ", unix_sockets: true, network: allow").errors(connect))
          .contains("PermissionError");
      device.start(SHELL + ", sandbox: off").output(connect);
    } finally {
      server.destroyForcibly();
    }
  }

  @Test
  void no_descendant_outlives_the_command_however_it_detaches() {
    String seconds = CommandDevice.uniqueSeconds();
    String id =
        device.session(
            "(env -i setsid sleep %1$s >/dev/null 2>&1 &); sleep %1$s & echo ready; read _"
                .formatted(seconds),
            "ready");
    CommandDevice.awaitSleepers(seconds, 2);

    assertThat(device.type(id, "", "never").get("exit_code").asInt(-1)).isZero();
    assertThat(CommandDevice.sleepers(seconds)).isEmpty();
    assertThat(
            device
                .run(
                    "(env -i setsid sleep %1$s &); sleep %1$s".formatted(seconds),
                    "timeout_seconds",
                    1)
                .get("timed_out")
                .asBoolean())
        .isTrue();
    assertThat(CommandDevice.sleepers(seconds)).isEmpty();
  }

  @Test
  void a_bare_python_prompts_and_survives_ctrl_c() {
    String id = device.session("python3", ">>> $");

    device.type(id, "import time; print('go' * 2); time.sleep(300)", "gogo");
    assertThat(device.type(id, "\u0003", ">>> $").get("output").asText())
        .contains("KeyboardInterrupt");
    assertThat(device.type(id, "6 * 7", "^42$").get("running").asBoolean()).isTrue();
    assertThat(device.type(id, "\u0004", "never").get("exit_code").asInt(-1)).isZero();
    assertThat(device.output("tty; echo x > /dev/tty", "pty", true)).matches("/dev/\\S+\nx");
  }

  @Test
  void ctrl_c_on_pipes_reaches_the_command_and_not_the_sandbox() {
    String id =
        device.session("trap 'echo caught' INT; echo ready; while :; do sleep 0.05; done", "ready");

    assertThat(device.type(id, "\u0003", "caught").get("running").asBoolean()).isTrue();
  }

  @Test
  void a_secret_that_the_owner_makes_during_a_session_is_hidden_at_once() throws IOException {
    String shell = shell();
    assertThat(typed(shell, "echo own > test.pem; mkdir .ssh; cat test.pem")).isEqualTo("own");
    for (String name :
        List.of(".env", ".ssh/id", ".config/gh/hosts.yml", "keys/fleet.json", "src/user/plain")) {
      CommandDevice.write(device.root.resolve(name), name.endsWith("plain") ? "plain" : "s3cret");
    }

    assertThat(
            List.of(
                "cat .env",
                "cat .ssh/id",
                "ln -s .env soft; cat soft",
                "ln .env hard; cat hard",
                "mv .env moved; cat moved",
                "chmod 777 .env",
                "cat /proc/self/cwd/src/../.env",
                "mv .config/gh .config/x; cat .config/x/*",
                "mv keys k; cat k/*",
                python("import os; open('/proc/self/fd/%d' % os.open('.env', os.O_PATH))")))
        .allSatisfy(
            line ->
                assertThat(typed(shell, line))
                    .contains("Permission denied")
                    .doesNotContain("s3cret"));
    assertThat(
            typed(
                shell,
                python("import os; os.rename('src/user', 'src/account')")
                    + "; cat src/account/plain"))
        .isEqualTo("plain");
  }

  @Test
  void no_timing_lets_a_session_read_a_new_secret() throws IOException {
    CommandDevice.write(
        device.root.resolve("reader.py"),
        """
        import os
        print('ready')
        seen = set()
        while not os.path.exists('stop'):
            for name in '.env', 'plain':
                try: seen.add(open(name).read())
                except OSError as error: seen.add(error.strerror)
            if {'twin', 'Permission denied'} <= seen: open('both', 'w').close()
        print(seen)
        """);
    String id = device.session("python3 reader.py", "ready");
    Files.writeString(device.root.resolve("plain"), "twin");

    for (int round = 0;
        round < 1000 || (round < 500_000 && Files.notExists(device.root.resolve("both")));
        round++) {
      Files.delete(Files.writeString(device.root.resolve(".env"), "s3cret"));
    }
    Files.createFile(device.root.resolve("stop"));

    assertThat(device.read(id, "wait_seconds", 30).get("output").asText())
        .contains("twin", "Permission denied")
        .doesNotContain("s3cret");
  }

  @Test
  void a_protected_file_that_the_owner_makes_beside_a_busy_session_stays_as_it_is()
      throws IOException {
    String shell = shell();
    typed(shell, "while :; do echo x > busy; sleep 0.01; done & true");
    List<String> names =
        List.of(
            ".envrc",
            ".vscode/tasks.json",
            ".git/hooks/pre-commit",
            ".git/config",
            ".git/config.lock");
    for (String name : names) {
      CommandDevice.write(device.root.resolve(name), "mine");
    }

    for (String attempt :
        List.of(
            "echo x > %s",
            "rm -f %s", "mv %s away", "echo '[core]' > x; mv x %s", "chmod 777 %s", "ln %s hard")) {
      assertThat(names)
          .allSatisfy(
              name ->
                  assertThat(typed(shell, attempt.formatted(name)))
                      .contains("Read-only file system"));
    }
    assertThat(typed(shell, "cat .envrc; echo x > .vscode/notes")).isEqualTo("mine");
    assertThat(device.type(shell, "exit", "never").get("notes")).isEmpty();
    assertThat(names).allSatisfy(name -> assertThat(device.root.resolve(name)).hasContent("mine"));
  }

  @Test
  void brokered_calls_behave_as_the_kernels_do() throws IOException {
    CommandDevice.write(
        device.root.resolve("calls.py"),
        """
        import errno, os, subprocess, tempfile, threading
        def error(call, *arguments):
            try: call(*arguments)
            except OSError as failure: return errno.errorcode[failure.errno]
        os.chdir(tempfile.mkdtemp(dir='.')); os.umask(0o027); os.mkdir('d/'); open('d/f', 'w').write('text')
        os.symlink('loop', 'loop'); os.symlink(os.getcwd() + '/d', 'far'); os.symlink('new', 'dangling')
        open('dangling', 'w').close(); open(b'odd\\xff', 'w').close(); os.truncate('far/../d/f', 2); os.link('d/f', 'g')
        print([oct(os.stat(name).st_mode) for name in ('d', 'd/f', 'new')], sorted(os.listdir(b'.')), open('g').read())
        for flags in os.O_RDONLY, os.O_WRONLY | os.O_CREAT, os.O_CREAT | os.O_EXCL, os.O_NOFOLLOW, os.O_DIRECTORY:
            print([error(os.open, name, flags) for name in ('', 'd', 'd/f/', 'd/f/x', 'no/x', 'loop', 'far', 'far/', 'x' * 300, 'x/' * 3000)])
        print([error(call, name) for call in (os.mkdir, os.rmdir, os.unlink) for name in ('d', 'no/x', 'd/f/', '/usr/..' if call is os.mkdir else 'far/')])
        print(error(os.rename, 'd', 'd/x'), error(os.rename, 'g', 'd'), error(os.rename, 'no', 'x'), error(lambda: os.open('x', 0, dir_fd=999)))
        print(os.get_inheritable(os.open('g', 0)), open('/proc/self/stat').read().split()[0] == str(os.getpid()), tempfile.TemporaryFile().write(b'x'))
        os.mkfifo('pipe'); threading.Thread(target=lambda: open('pipe', 'w').write('piped')).start(); print(open('pipe').read())
        subprocess.run('echo out > /dev/stdout; cp /bin/echo own && ./own ran; (echo x > /dev/tty) 2>&1; bash -c "cat <(echo substituted)"', shell=True)
        """);

    assertThat(device.output("python3 calls.py"))
        .endsWith("substituted")
        .isEqualTo(device.start(SHELL + ", sandbox: off").output("python3 calls.py"));
  }

  @Test
  void a_child_that_ends_never_breaks_off_a_file_call() throws IOException {
    CommandDevice.write(
        device.root.resolve("signals.py"),
        """
        import os, signal
        signal.signal(signal.SIGCHLD, lambda *_: None)
        parent, sender = os.getpid(), os.fork()
        while not sender: os.kill(parent, signal.SIGCHLD); os.sched_yield()
        for _ in range(200): os.mkdir('d'); os.rename('d', 'e'); os.rmdir('e')
        os.kill(sender, signal.SIGKILL); os.wait()
        signal.signal(signal.SIGALRM, lambda *_: print('other signals interrupt') or exit())
        signal.setitimer(signal.ITIMER_REAL, 0.01); os.read(os.pipe()[0], 1)
        """);

    assertThat(device.output("python3 signals.py")).isEqualTo("other signals interrupt");
  }

  @Test
  void calls_that_would_get_past_the_broker_do_not_exist() throws IOException {
    // io_uring_setup, openat2 and landlock_create_ruleset.
    String errors =
        python(
            "import ctypes, os; c = ctypes.CDLL(None, use_errno=True); print({c.syscall(n, 0, 0, 1, 0) < 0 and os.strerror(ctypes.get_errno()) for n in (425, 437, 444)})");

    assertThat(device.output(errors)).isEqualTo("{'Function not implemented'}");
    assertThat(device.start(SHELL + ", sandbox: off").output(errors)).contains("Invalid argument");
  }

  String shell() {
    return device.session("echo ready; exec sh", "ready", "pty", false);
  }

  /** What a line that is typed into such a shell prints. */
  String typed(String shell, String line) {
    return device
        .type(shell, line + "; echo END", "END$")
        .get("output")
        .asText()
        .replace("END", "")
        .strip();
  }

  static String python(String code) {
    return "python3 -c \"import socket; " + code + "\"";
  }
}
