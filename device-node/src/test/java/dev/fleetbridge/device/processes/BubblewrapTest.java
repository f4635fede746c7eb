package dev.fleetbridge.device.processes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.policy.files.PathRules;
import dev.fleetbridge.protocol.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("heavy")
class BubblewrapTest extends SandboxPromises {
  private static final String GUARDED = "(?s).*(Read-only file system|Device or resource busy).*";

  @Override
  void chooseBackend() throws IOException {
    assertThat(device.start(SHELL).capabilities().describe())
        .contains("Commands are sandboxed with bubblewrap.");
  }

  @Test
  void denied_files_stay_hidden_whatever_is_renamed_or_linked() throws IOException {
    for (String name : List.of("a/.env", "a/.ssh/id", ".config/gh/hosts.yml", "real")) {
      CommandDevice.write(device.root.resolve(name), "secret");
    }
    Files.createSymbolicLink(device.root.resolve("tls.key"), Path.of("real"));
    CommandDevice.write(device.readOnlyRoot.resolve("b.pem"), "secret");
    CommandDevice.write(device.root.resolve("a/plain"), "plain");

    assertThat(
            List.of(
                "a/.env",
                "a/.ssh/id",
                ".config/gh/hosts.yml",
                "tls.key",
                device.readOnlyRoot + "/b.pem"))
        .allSatisfy(name -> assertThat(device.errors("cat " + name)).contains("Permission denied"));
    assertThat(List.of("mv a/.env x", "mv .config/gh .config/x", "mv .config x"))
        .allSatisfy(line -> assertThat(errorsOfScript(line)).matches(GUARDED));
    assertThat(device.errors("ln a/.env x")).contains("ln:");
    assertThat(device.errors("unshare -Urm true")).contains("not permitted");
    assertThat(device.output(python("import os; os.rename('a/plain', 'moved')") + " && cat moved"))
        .isEqualTo("plain");
  }

  @Test
  void closing_a_folder_does_not_slip_a_file_past_the_next_command() throws IOException {
    CommandDevice.write(device.root.resolve("a/.env"), "secret");

    for (String mode : List.of("100", "400")) {
      device.output("chmod " + mode + " a");

      assertThat(device.errors("chmod 700 a; cat a/.env")).contains("Permission denied");
      Files.setPosixFilePermissions(
          device.root.resolve("a"), PosixFilePermissions.fromString("rwx------"));
    }
  }

  @Test
  void a_secret_under_a_name_that_is_not_utf_8_hides_its_folder_or_stops_commands()
      throws IOException {
    device.output("d=$(printf 'odd\\377'); mkdir $d; echo secret > $d/.env");

    assertThat(device.command("cat odd*/.env").problem().message())
        .contains("odd\\xff/.env", "not UTF-8");
    device.start(SHELL + ", sandbox: off").output("mkdir below && mv odd* below");
    assertThat(device.start(SHELL).errors("cat below/odd*/.env || ls below"))
        .contains("Permission denied");
    device.start(SHELL + ", sandbox: off").output("mv below/odd* plain");
    assertThat(device.start(SHELL).errors("cat plain/.env")).contains("Permission denied");
  }

  @Test
  void the_trash_the_nodes_home_and_the_installation_are_safe_inside_a_root() throws IOException {
    device.home = device.root.resolve("deep/state");
    Path deleted = CommandDevice.write(device.root.resolve(PathRules.TRASH + "/item"), "keep");
    Path program = CommandDevice.write(device.installation.resolve("run"), "keep");
    device.start(SHELL, "profile: full");

    assertThat(
            List.of("rm -r " + PathRules.TRASH, "echo x > " + program, "mv vendor v", "mv deep d"))
        .allSatisfy(line -> assertThat(device.errors(line)).matches(GUARDED));
    assertThat(device.errors("cat deep/state/device.yaml")).contains("Permission denied");

    assertThat(List.of(deleted, program)).allSatisfy(file -> assertThat(file).hasContent("keep"));
    assertThat(device.output("echo x > vendor/other && echo x > ~/x && cat " + program))
        .isEqualTo("keep");
  }

  @Test
  void a_trash_that_is_filled_later_is_hidden_from_a_running_session() throws IOException {
    String id =
        device.session("echo ready; read _; rm %s/item".formatted(PathRules.TRASH), "ready");
    Path deleted = CommandDevice.write(device.root.resolve(PathRules.TRASH + "/item"), "keep");

    assertThat(device.type(id, "", "never").get("exit_code").asInt()).isOne();
    assertThat(deleted).exists();
  }

  @Test
  void protected_files_change_only_with_approval_while_git_goes_on_working() throws IOException {
    CommandDevice.write(
        device.userHome.resolve(".gitconfig"),
        "[user]\n\tname = Ada\n\temail = ada@example.test\n[github]\n\ttoken = secret\n");
    device.home = device.outside.resolve("fresh");
    assertThat(device.start(SHELL).run("git init -q app").get("notes")).isEmpty();

    assertThat(
            List.of(
                "echo x > app/.git/hooks/pre-commit",
                "echo x >> app/.git/config",
                "mv app/.git app/old",
                "mv app old"))
        .allSatisfy(line -> assertThat(errorsOfScript(line)).matches(GUARDED));
    assertThat(
            device.output(
                "echo a > a && git add a && git commit -qm a && git log --format=%an && cat ~/.gitconfig",
                "cwd", "app"))
        .startsWith("Ada")
        .doesNotContain("secret");

    String change = "git -C app config core.pager less";
    assertThat(device.command(change).problem().code()).isEqualTo(ErrorCode.APPROVAL_REQUIRED);
    assertThat(device.command(change).approved(Risk.Kind.PROTECTED_FILE).text())
        .startsWith("exit 0");
    assertThat(device.root.resolve("app/.git/config")).content().contains("pager");
  }

  @Test
  void a_commands_new_protected_files_never_appear_and_the_caller_is_told() throws IOException {
    String line =
        script(
            """
            mkdir .vscode .cursor && echo x > .vscode/tasks.json && echo x > draft && mv draft .cursor/mcp.json
            git init -q a && echo x > a/.git/hooks/pre-commit
            mkdir -p b elsewhere && ln -s ../elsewhere b/.git
            mkdir c && echo x > c/tasks.json && mv c .zed
            ln -s .envrc dangling && echo x > dangling
            git -C a config core.fsmonitor x; echo '[core] pager = x' > a/.git/config
            echo 'gitdir: ../b' > elsewhere/.git
            """);
    List<String> planted =
        List.of(
            ".vscode/tasks.json",
            ".cursor/mcp.json",
            "a/.git/hooks/pre-commit",
            "b/.git",
            ".zed/tasks.json",
            ".envrc");

    String reply = device.command(line).text();

    assertThat(planted)
        .allSatisfy(
            name -> {
              assertThat(reply).contains(name + " is protected, so it was saved as unapproved-");
              assertThat(Files.notExists(device.root.resolve(name), LinkOption.NOFOLLOW_LINKS))
                  .isTrue();
            });
    assertThat(List.of("a/.git/config", "elsewhere/.git"))
        .allSatisfy(name -> assertThat(device.root.resolve(name)).isEmptyFile());
    device
        .command(script("echo x > .envrc"), "change_protected", true)
        .approved(Risk.Kind.PROTECTED_FILE)
        .text();
    assertThat(device.root.resolve(".envrc")).hasContent("x");
  }

  @Test
  void a_config_cannot_be_changed_through_the_file_that_it_was_made_from() {
    device.output(
        script(
            "mkdir .git; exec 3> draft; echo '[core]' >&3; mv draft .git/config; echo 'pager = x' >&3"));

    assertThat(device.root.resolve(".git/config")).hasContent("[core]");
  }

  @Test
  void a_protected_link_and_its_target_are_guarded() throws IOException {
    CommandDevice.write(device.root.resolve("dotfiles/rc"), "keep");
    Path link = Files.createSymbolicLink(device.root.resolve(".bashrc"), Path.of("dotfiles/rc"));

    assertThat(device.errors("echo x > dotfiles/rc")).matches(GUARDED);
    assertThat(errorsOfScript("rm .bashrc")).matches(GUARDED);
    Files.createSymbolicLink(device.root.resolve(".zshrc"), Path.of("missing"));
    assertThat(device.command("echo x > missing").text()).contains("missing is protected");
    assertThat(link).isSymbolicLink().hasContent("keep");
  }

  @Test
  void files_that_the_owner_replaces_stay_guarded_and_the_session_goes_on() throws IOException {
    List<Path> files = List.of(device.root.resolve(".env"), device.root.resolve(".envrc"));
    for (Path file : files) {
      CommandDevice.write(file, "old");
    }
    String shell = shell();
    for (Path file : files) {
      Files.move(
          CommandDevice.write(device.root.resolve("draft"), "new"),
          file,
          StandardCopyOption.ATOMIC_MOVE);
    }

    assertThat(typed(shell, "cat .env")).contains("Permission denied").doesNotContain("new");
    assertThat(typed(shell, "echo x >> .envrc")).matches(GUARDED);
    assertThat(typed(shell, "cat .envrc")).isEqualTo("new");
    device.command("true", "change_protected", true).approved(Risk.Kind.PROTECTED_FILE).text();
    assertThat(device.read(shell, "wait_seconds", 30).get("notes").toString())
        .contains("changed with approval");
  }

  @Test
  void it_cannot_rename_the_folders_above_a_root_or_unmount_by_renaming() {
    assertThat(List.of(device.root, device.root.getParent(), Path.of("/dev/null")))
        .allSatisfy(
            path ->
                assertThat(device.errors("mv %1$s %1$s-moved".formatted(path))).matches(GUARDED));
    device.output("mkdir /tmp/own && mv /tmp/own /tmp/own-moved");
  }

  @Test
  void new_repositories_worktrees_and_submodules_work() {
    String line =
        """
        set -e
        git() { command git -c user.name=A -c user.email=a@example.test -c protocol.file.allow=always "$@"; }
        git init -q --shared a; git -C a commit -qm a --allow-empty
        git -C a branch 'fix#1'; git clone -q -b 'fix#1' a b; git clone -q --mirror a c.git
        git -C b submodule -q add ../a part; git -C b commit -qm b
        git clone -q --recurse-submodules b d; git init -q gone; rm -rf gone
        """;

    assertThat(device.command(script(line)).text())
        .startsWith("exit 0")
        .doesNotContain("protected");
    assertThat(device.command("git -C a worktree add -q ../tree").text())
        .startsWith("exit 0")
        .doesNotContain("protected");
    assertThat(device.output("git -C tree branch --show-current; git -C d/part log --format=%s"))
        .isEqualTo("tree\na");
    assertThat(device.command(script("echo ../../../x > a/.git/commondir")).text())
        .contains("saved as");
  }

  @Test
  void git_adds_everything_beside_a_tracked_hidden_file() throws IOException {
    Path example = CommandDevice.write(device.root.resolve(".env.example"), "KEY=");
    Files.setLastModifiedTime(example, FileTime.fromMillis(86_400_000));
    device.start(SHELL + ", sandbox: off").output("git init -q && git add -A");

    assertThat(device.start(SHELL).output("echo a > a && git add -A && git ls-files"))
        .isEqualTo(".env.example\na");
    assertThat(device.errors("cat .env.example")).contains("Permission denied");
  }

  @Test
  void it_uses_device_files_but_does_not_own_them() {
    // Only a file's owner may open it with noatime, and trying changes nothing.
    String openAsOwner = "dd iflag=noatime count=0 if=";
    // Too long for a spare sandbox, so its input is the one that the node opens.
    String padding = " # " + "x".repeat(5000);

    assertThat(List.of("null", "zero", "full", "random", "urandom", "stdin"))
        .allSatisfy(
            name ->
                assertThat(device.errors(openAsOwner + "/dev/" + name + padding))
                    .contains("not permitted"));
    device.output(
        "test $(stat -c %u /dev/tty) != 0 && echo x > /dev/null && head -c 3 /dev/urandom > own && "
            + openAsOwner
            + "own");
  }

  @Test
  void it_has_a_loopback_of_its_own_and_unix_sockets_only_by_policy() throws IOException {
    String ownSocket =
        python(
            "s = socket.socket(socket.AF_UNIX); s.bind('/tmp/s'); s.listen(); socket.socket(socket.AF_UNIX).connect('/tmp/s')");

    device.output(
        python(
            "s = socket.create_server(('127.0.0.1', 0)); socket.create_connection(s.getsockname())"));
    assertThat(device.errors(python("socket.socketpair(type=socket.SOCK_DGRAM)")))
        .contains("PermissionError");
    assertThat(device.errors(ownSocket)).contains("PermissionError");
    device.start(SHELL + ", unix_sockets: true").output(ownSocket);
  }

  @Test
  void the_broker_does_not_show_it_the_hosts_interfaces_or_shared_memory() throws IOException {
    String interfaces = "ls /proc/sys/net/ipv4/conf";

    assertThat(
            List.of(
                interfaces,
                "cd /proc/sys/net/ipv4 && cat tcp_fastopen_key",
                "cat /proc/sysvipc/shm"))
        .allSatisfy(line -> assertThat(device.errors(line)).contains("Permission denied"));
    assertThat(device.output("cat /proc/sys/net/core/somaxconn")).matches("\\d+");
    assertThat(device.start(SHELL + ", network: allow").output(interfaces)).contains("lo");
  }

  @Test
  void a_spare_sandbox_is_never_stale() throws IOException {
    Path odd = Files.createDirectory(device.root.resolve("it's $x"));
    awaitReuse();
    assertThat(device.output("cat; pwd", "cwd", odd.toString())).isEqualTo(odd.toString());
    device.output("echo own > own.pem; cat own.pem; rm own.pem");
    Files.writeString(device.root.resolve("real"), "secret");
    Files.createSymbolicLink(device.root.resolve(".env"), Path.of("real"));

    assertThat(device.errors("cat real")).contains("Permission denied");
  }

  @Test
  void a_sandbox_is_used_again_only_after_a_command_that_left_no_trace() {
    String seconds = CommandDevice.uniqueSeconds();
    for (String trace :
        List.of(
            "echo x > /tmp/mark",
            "mkdir /dev/shm/mark",
            "touch /tmp",
            "ipcmk -M 1 > /dev/null",
            "prlimit --pid 1 --nofile=100",
            "renice -n 5 -p 1 > /dev/null",
            "setsid sleep " + seconds + " &",
            python("socket.socket()"),
            "echo 0 > /proc/1/fd/1; exec sleep " + seconds,
            python(
                "import os; open('/proc/self/fd/%d' % os.open('/proc/1/fd/1', os.O_PATH), 'w')"))) {
      awaitReuse();
      assertThat(sandboxOf("ls /tmp > listing; cat listing")).isPresent();

      assertThat(sandboxOf(trace)).as(trace).isEmpty();
      assertThat(CommandDevice.sleepers(seconds)).isEmpty();
    }
  }

  @Test
  void a_reused_sandbox_gives_each_command_its_own_output_exit_code_and_notes() {
    awaitReuse();

    var first = device.run("echo out; echo err >&2; name=.envrc; echo x > $name; exit 3");
    var second = device.run("kill -9 $$");

    assertThat(first.get("exit_code").asInt()).isEqualTo(3);
    assertThat(first.get("stdout").asText() + first.get("stderr").asText()).isEqualTo("out\nerr\n");
    assertThat(first.get("notes").toString()).contains("saved as");
    assertThat(second.get("exit_code").asInt()).isEqualTo(137);
    assertThat(second.get("stdout").asText() + second.get("stderr").asText()).isEmpty();
    assertThat(second.get("notes")).isEmpty();
    assertThat(device.run("sleep 300", "timeout_seconds", 1).get("timed_out").asBoolean()).isTrue();
  }

  /** The sandbox that the line ran in, if it is still there afterwards. */
  private Optional<ProcessHandle> sandboxOf(String line) {
    String id = device.run(line).get("session_id").asText();
    return ProcessHandle.of(device.read(id).get("pid").asLong());
  }

  /** In a new sandbox, a command is process 2. */
  private void awaitReuse() {
    await()
        .atMost(CommandDevice.PATIENCE)
        .pollInterval(Duration.ofMillis(5))
        .until(() -> !device.output("echo $$").equals("2"));
  }

  private String errorsOfScript(String text) {
    return device.errors(script(text));
  }

  /** In a form whose wording raises no alarm, so that only the sandbox stands in the way. */
  private static String script(String text) {
    return "cat > /tmp/script <<'END'\n" + text + "\nEND\nsh /tmp/script";
  }
}
