package dev.fleetbridge.device.repo;

import static dev.fleetbridge.device.repo.RepoDevice.shell;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.protocol.ErrorCode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("heavy")
class ChecksTest {
  @TempDir static Path folder;
  @AutoClose private static RepoDevice device;

  @BeforeAll
  static void start() throws IOException {
    device = new RepoDevice(folder, RepoDevice.SHELL);
  }

  private static final String PYTHON_TEST =
      "import unittest, %s\nclass T(unittest.TestCase):\n  def test_value(self): self.assertEqual(%<s.value, 1)\n";

  @Test
  void git_commits_by_argv_with_no_shell() throws IOException {
    Path project = device.repository("a.txt", "one\n");
    RepoDevice.write(project, "b.txt", "two\n");
    String message = "It's $(touch x) `y` \"z\"; rm -rf /";

    assertThat(device.git(project, "add", ".").text()).startsWith("exit 0");
    assertThat(device.git(project, "commit", "-m", message).text()).startsWith("exit 0");

    assertThat(shell(project, "git log -1 --format=%s --name-only"))
        .isEqualTo(message + "\n\nb.txt");
  }

  @Test
  void every_tool_asks_for_the_approval_that_run_command_would() throws IOException {
    Path project =
        device.repository("out/a", "", ".fleetbridge.json", "{\"build\": \"rm -rf out\"}");

    assertThat(
            List.of(
                device.git(project, "reset", "--hard"),
                device.call(project, "run_build"),
                device.call(project, "quality_gate"),
                device.call(project, "run_tests", "command", "rm -rf out"),
                device.call(project, "run_lint", "command", "true", "network", true),
                device.call(
                    project, "run_commands", "commands", List.of("touch first", "rm -rf out"))))
        .allSatisfy(
            call -> assertThat(call.problem().code()).isEqualTo(ErrorCode.APPROVAL_REQUIRED));
    assertThat(project.resolve("first")).doesNotExist();
    assertThat(
            device.call(project, "run_build").underGatewayProfile(Profile.STRICT).problem().code())
        .isEqualTo(ErrorCode.POLICY_DENIED);
    assertThat(project.resolve("out")).exists();

    assertThat(device.call(project, "run_build").approved(Risk.Kind.DESTRUCTIVE_COMMAND).text())
        .startsWith("PASSED build");
    assertThat(project.resolve("out")).doesNotExist();
  }

  @Test
  void the_allowlist_and_the_sandbox_hold() throws IOException {
    try (var listed = new RepoDevice(folder, "commands: {mode: allowlist, allowlist: [cat]}")) {
      Path project =
          listed.repository("Makefile", "test:\n\ttrue\n", "a.txt", "visible", ".env", "s3cr3t");

      assertThat(listed.call(project, "run_tests").problem().message())
          .contains("'make'", "allowlist");
      assertThat(listed.git(project, "add", "a.txt").problem().message())
          .contains("'git'", "allowlist");
      assertThat(listed.call(project, "run_tests", "command", "cat a.txt .env").text())
          .contains("FAILED", "visible")
          .doesNotContain("s3cr3t");
    }
  }

  @Test
  void a_report_leads_with_the_failure_however_much_output_surrounds_it() throws IOException {
    Path project =
        device.project(
            "Makefile",
            "lint:\n\t@echo tidy\ntest:\n\t@seq 20000; echo 'a.c:3:1: error: no luck'; seq 20000; false\n");

    String report = device.call(project, "quality_gate").text();

    assertThat(report)
        .hasSizeLessThan(30_000)
        .containsSubsequence(
            "1 failed, 2 passed\nFAILED test (exit 2",
            "make test\na.c:3:1: error: no luck",
            "read_process_output",
            "PASSED lint");
    assertThat(
            device
                .call(
                    project,
                    "read_process_output",
                    "session_id",
                    report.replaceAll("(?s).*session_id=(\\S+).*", "$1"),
                    "cursor",
                    0)
                .text())
        .contains("\n1\n2\n3\n");
  }

  @Test
  void commands_stop_at_a_failure_run_side_by_side_and_time_out() throws IOException {
    Path project = device.project();

    assertThat(
            device
                .call(
                    project, "run_commands", "commands", List.of("echo one", "false", "echo three"))
                .text())
        .startsWith("1 failed, 1 passed, 1 skipped");
    assertThat(
            device
                .call(
                    project,
                    "run_commands",
                    "commands",
                    List.of("until test -e b; do sleep 0.01; done", "touch b"),
                    "parallel",
                    true)
                .text())
        .startsWith("2 passed");
    assertThat(
            device.call(project, "run_tests", "command", "sleep 60", "timeout_seconds", 1).text())
        .startsWith("TIMED_OUT test");
    assertThat(device.call(project, "run_lint").text())
        .startsWith("SKIPPED lint")
        .contains("no lint command is known");
  }

  @Test
  void changed_only_runs_the_tests_that_reach_a_change_and_no_others() throws IOException {
    Path project =
        device.repository(
            "requirements.txt",
            "",
            "core.py",
            "value = 1",
            "shop.py",
            "from core import value",
            "other.py",
            "value = 2",
            "test_shop.py",
            PYTHON_TEST.formatted("shop"),
            "test_other.py",
            PYTHON_TEST.formatted("other"));
    RepoDevice.write(project, "README.md", "Prose");
    assertThat(changedOnly(project))
        .startsWith("SKIPPED")
        .contains("nothing that a test depends on");

    RepoDevice.write(project, "core.py", "value = 2 - 1");
    assertThat(changedOnly(project))
        .startsWith("PASSED")
        .contains("unittest test_shop.py\n", "1 of 2 test files", "Ran 1 test");

    shell(project, "git commit -qam Second");
    assertThat(device.call(project, "run_tests", "changed_only", true, "base", "HEAD~1").text())
        .contains("Ran 1 test");

    RepoDevice.write(project, "requirements.txt", "# changed");
    assertThat(changedOnly(project))
        .containsSubsequence(
            "FAILED",
            "FAIL: test_value",
            "AssertionError: 2 != 1",
            "all tests, because requirements.txt may affect any test",
            "Ran 2 tests");
  }

  @Test
  void changed_only_spells_the_narrowed_run_for_each_build_tool() throws IOException {
    String[] java = {
      "lib/src/main/java/Core.java",
      "",
      "lib/src/test/java/CoreTest.java",
      "Core",
      "lib/src/test/java/OtherTest.java",
      "Other"
    };
    assertThat(narrowed(java, "pom.xml", "", "mvnw", ""))
        .startsWith("./mvnw -B test -Dtest=CoreTest ");
    assertThat(narrowed(java, "settings.gradle", "", "gradlew", ""))
        .isEqualTo("./gradlew --console=plain :lib:test --tests CoreTest");

    String[] script = {
      "src/core/index.ts",
      "",
      "src/my shop.test.ts",
      "import x from './core'",
      "src/other.test.ts",
      "const core = 1"
    };
    assertThat(
            narrowed(
                script,
                "package.json",
                "{\"scripts\": {\"test\": \"vitest run\"}}",
                "yarn.lock",
                ""))
        .isEqualTo("yarn run test \"src/my shop.test.ts\"");
    assertThat(narrowed(script, ".fleetbridge.json", "{\"test_files\": \"echo {files}\"}"))
        .isEqualTo("echo \"src/my shop.test.ts\"");

    String[] go = {
      "core/a.go",
      "",
      "core/a_test.go",
      "",
      "shop/b.go",
      "import \"x.test/m/core\"",
      "shop/b_test.go",
      "",
      "other/c_test.go",
      ""
    };
    assertThat(narrowed(go, "go.mod", "")).isEqualTo("go test ./core/ ./shop/");

    String[] crates = {
      "base/src/lib.rs",
      "",
      "base/Cargo.toml",
      "[package]\nname = \"base\"",
      "shop/Cargo.toml",
      "[package]\nname = \"shop\"\n[dependencies]\nbase = {}",
      "other/Cargo.toml",
      "[package]\nname = \"other\""
    };
    assertThat(narrowed(crates, "Cargo.toml", "[workspace]"))
        .isEqualTo("cargo test -p base -p shop");
  }

  @Test
  void codegraph_is_asked_only_where_there_is_an_index() throws IOException {
    Path project = device.project("src/a.txt", "");
    assertThat(device.call(project, "codegraph_explore", "query", "who calls").text())
        .contains("has no .codegraph index");

    RepoDevice.write(project, ".codegraph/index", "");
    Path programs = device.project("codegraph", "#!/bin/sh\necho \"$PWD|$1|$2\"\n");
    shell(programs, "chmod +x codegraph");

    try (var equipped = new RepoDevice(folder, programs, RepoDevice.SHELL)) {
      assertThat(
              equipped
                  .call(project, "codegraph_explore", "query", "who calls $x", "path", "src")
                  .in(programs)
                  .text())
          .contains(project + "|explore|who calls $x");
    }
  }

  private static String changedOnly(Path project) {
    return device.call(project, "run_tests", "changed_only", true).text();
  }

  /** The command for a change to the first file. */
  private static String narrowed(String[] sources, String... manifests) throws IOException {
    Path project =
        device.repository(
            Stream.concat(Stream.of(sources), Stream.of(manifests)).toArray(String[]::new));
    RepoDevice.write(project, sources[0], "// changed");
    return device
        .call(project, "run_tests", "changed_only", true)
        .json()
        .at("/steps/0/command")
        .asText();
  }
}
