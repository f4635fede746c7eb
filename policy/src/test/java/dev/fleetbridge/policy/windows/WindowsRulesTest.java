package dev.fleetbridge.policy.windows;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetbridge.policy.commands.Shell;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WindowsRulesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      C:\\work\\a.txt:hidden | alternate data stream
      a.txt::$DATA | alternate data stream
      C:\\work\\NUL | device
      work/con.txt | device
      COM1 .log | device
      lpt² | device
      C:\\work\\.env. | dot or space
      'work \\a' | dot or space
      \\\\?\\C:\\work | namespace
      //./PhysicalDrive0 | namespace
      C:work | current folder
      C: | current folder
      """)
  void a_path_that_windows_reads_differently_is_refused(String path, String reason) {
    assertThat(WindowsPaths.objection(path).orElseThrow()).contains(reason);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "C:\\work\\a.txt",
        "c:/work/../b",
        ".\\console.txt",
        "\\\\server\\share\\a",
        "com10",
        ".env"
      })
  void an_ordinary_path_is_accepted(String path) {
    assertThat(WindowsPaths.objection(path)).isEmpty();
  }

  @Test
  void only_real_executables_can_be_allowlisted() {
    assertThat(WindowsLaunchers.fileNamesOf("git")).containsExactly("git.exe", "git.com");
    assertThat(WindowsLaunchers.fileNamesOf("Git.EXE")).containsExactly("Git.EXE");
    assertThat(List.of("npm.cmd", "run.BAT", "run.bat.", "run.bat "))
        .allSatisfy(script -> assertThat(WindowsLaunchers.fileNamesOf(script)).isEmpty());
  }

  @Test
  void powershell_gets_the_line_encoded() {
    String line = "Write-Output \"é 'a' `$b\"";
    List<String> arguments = new Shell("C:\\Tools\\PWSH.exe").argumentsFor(line);

    assertThat(arguments).contains("-NoProfile", "-EncodedCommand");
    assertThat(new String(Base64.getDecoder().decode(arguments.getLast()), UTF_16LE))
        .endsWith(";" + line);
  }

  @Test
  void cmd_gets_one_quoted_line() {
    var cmd = new Shell("cmd.exe");

    assertThat(cmd.argumentsFor("echo \"a\"")).containsExactly("/d", "/s", "/c", "\"echo \"a\"\"");
    assertThatThrownBy(() -> cmd.argumentsFor("echo a\r\necho b"))
        .hasMessageContaining("only the first line");
  }

  @Test
  void system_processes_are_vital() {
    assertThat(WindowsLaunchers.isVital("LSASS.exe")).isTrue();
    assertThat(WindowsLaunchers.isVital("notepad.exe")).isFalse();
  }
}
