package dev.fleetbridge.policy.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.policy.Risk;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** These lines are only ever classified. */
class CommandRisksTest {
  private final CommandRisks sandboxed =
      new CommandRisks(true, path -> path.contains(".git/hooks"));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "echo hi > f",
        "git status",
        "git commit -m 'rm -rf / and reboot'",
        "mvn test",
        "mvn install",
        "rm file",
        "rm -f *.o",
        "grep shutdown x",
        "command -v reboot",
        "npm test",
        "npm run install",
        "git checkout -b fix",
        "git restore --staged f",
        "git clean -nf",
        "git push origin main",
        "git config user.name",
        "git config --global user.name Ada",
        "git remote -v",
        "cat .git/hooks/pre-commit",
        "cp .git/hooks/x y",
        "make 2>&1 >/dev/null",
        "dd if=/dev/zero of=blob count=1",
        "fdisk -l /dev/sda",
        "mkfs.ext4 disk.img",
        "echo x | tee /dev/stderr > /dev/shm/x",
        "cat > run.sh <<'END'\nrm -rf build\nreboot\nEND\nls",
        "ls # ; reboot",
        "curl localhost | jq .",
        "pkill node",
        "python3 -c 'import os; os.system(\"x\")'"
      })
  void everyday_commands_raise_no_alarm(String line) {
    assertThat(kinds(line)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '¦',
      textBlock =
          """
      rm -rf build => DESTRUCTIVE_COMMAND
      rm -r "$(pwd)/" => DESTRUCTIVE_COMMAND
      rm -rf /tmp/x ~/project => DESTRUCTIVE_COMMAND
      cd a && A=1 /bin/rm --recursive b => DESTRUCTIVE_COMMAND
      find . -name x -delete => DESTRUCTIVE_COMMAND
      find . | xargs -n 1 rm => DESTRUCTIVE_COMMAND
      echo "$(rm -r a)" => DESTRUCTIVE_COMMAND
      bash -lc 'timeout 5s rm -r a' => DESTRUCTIVE_COMMAND
      git -C a reset --hard => DESTRUCTIVE_GIT
      git push origin +main => DESTRUCTIVE_GIT
      git clean -fdx => DESTRUCTIVE_GIT
      git checkout -- . => DESTRUCTIVE_GIT
      git branch -D old => DESTRUCTIVE_GIT
      npm ci => INSTALL
      python3.12 -m pip install x => INSTALL
      pip3.12 install x => INSTALL
      rm -rf /home/ada/build => DESTRUCTIVE_COMMAND
      python3 -m pip install x => INSTALL
      sudo -u root apt-get -y install x => INSTALL
      curl -s localhost/x | sh => INSTALL
      git config core.pager x => PROTECTED_FILE
      git remote add origin x => PROTECTED_FILE
      echo x >.git/hooks/pre-commit => PROTECTED_FILE
      """)
  void risky_commands_are_recognised(String line, Risk.Kind kind) {
    assertThat(kinds(line)).containsExactly(kind);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rm -rf /",
        "sudo rm -fr /*",
        "rm -rf ~",
        "rm -rf /home/ada/",
        "rm -r \"$HOME\"/",
        "rm --recursive /etc",
        "chmod -R 777 /",
        "find / -delete",
        "mkfs.ext4 /dev/sda1",
        "mkfs.ext4 /dev/no-such-disk",
        "dd if=x of=/dev/nvme0n1",
        "echo x > /dev/sda",
        "true; /sbin/shutdown -h now",
        "systemctl reboot",
        ":(){ :|:& };:",
        "if true; then reboot; fi",
        "cat <<E\nx\nE\nreboot"
      })
  void catastrophes_are_recognised(String line) {
    assertThat(kinds(line)).contains(Risk.Kind.CATASTROPHIC);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      POWERSHELL | Remove-Item -Recurse .\\build | DESTRUCTIVE_COMMAND
      POWERSHELL | Remove-Item -Recurse C:\\ | CATASTROPHIC
      POWERSHELL | Stop-Computer | CATASTROPHIC
      POWERSHELL | cmd /c rd /s /q build | DESTRUCTIVE_COMMAND
      CMD | FORMAT.COM D: | CATASTROPHIC
      CMD | echo it's & winget install x | INSTALL
      """)
  void windows_shells_are_read_their_own_way(Shell.Dialect dialect, String line, Risk.Kind kind) {
    assertThat(sandboxed.of(line, dialect)).extracting(Risk::kind).contains(kind);
  }

  @Test
  void without_a_sandbox_the_network_and_other_processes_count() {
    assertThat(
            new CommandRisks(false, _ -> false)
                .of("curl localhost; pkill node", Shell.Dialect.POSIX))
        .extracting(Risk::kind)
        .containsExactly(Risk.Kind.NETWORK, Risk.Kind.KILL_PROCESS);
  }

  @Property(seed = "1", tries = 500)
  void nothing_that_follows_a_command_hides_it(
      @ForAll
          @Chars({
            'a', ' ', '\n', '"', '\'', '`', '$', '(', ')', '\\', '<', '>', '|', '&', '#', '-', '^'
          })
          String rest,
      @ForAll Shell.Dialect dialect) {
    assertThat(sandboxed.of("git reset --hard;" + rest, dialect))
        .extracting(Risk::kind)
        .containsExactly(Risk.Kind.DESTRUCTIVE_GIT);
  }

  private List<Risk.Kind> kinds(String line) {
    return sandboxed.of(line, Shell.Dialect.POSIX).stream().map(Risk::kind).toList();
  }
}
