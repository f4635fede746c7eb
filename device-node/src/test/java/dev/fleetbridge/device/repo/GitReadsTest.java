package dev.fleetbridge.device.repo;

import static dev.fleetbridge.device.repo.RepoDevice.shell;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.device.TestDevice;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.protocol.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With commands off. Without the sandbox, nothing but the tools' own care keeps the promises. */
@Tag("heavy")
class GitReadsTest {
  private static final String SECRET = "s3cr3t";

  @TempDir static Path folder;

  @Nested
  class InTheSandbox extends Promises {
    InTheSandbox() throws IOException {
      super("commands: {sandbox: on}");
    }
  }

  @Nested
  class WithoutTheSandbox extends Promises {
    WithoutTheSandbox() throws IOException {
      super("commands: {sandbox: off}");
    }
  }

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class Promises {
    @AutoClose private final RepoDevice device;

    Promises(String yaml) throws IOException {
      device = new RepoDevice(folder, yaml);
    }

    @Test
    void status_tells_every_kind_of_change_also_under_strict() throws IOException {
      Path project =
          device.repository(
              "a.txt",
              "a\n",
              "gone.txt",
              "gone\n",
              "old name.txt",
              "moved\n",
              ".env.example",
              "A=1\n");
      assertThat(device.call(project, "git_status").text()).endsWith("; clean");
      shell(
          project,
          "echo b >> a.txt; rm gone.txt; git mv 'old name.txt' 'né w.txt'; echo n > 'line\nbreak'; echo x > new.key; git add new.key");

      assertThat(
              device
                  .call(project, "git_status", "commits", 1)
                  .underGatewayProfile(Profile.STRICT)
                  .text())
          .contains(
              ": main at ",
              "1 deleted, 1 hidden, 1 modified, 1 renamed, 1 untracked",
              "Ann: First",
              "\n M a.txt",
              "\n D gone.txt",
              "\nR  old name.txt -> né w.txt",
              "?? \"line\\nbreak\"")
          .doesNotContain(".key", ".env");
      assertThat(device.call(project, "git_status", "path", "a.txt").text())
          .endsWith("1 modified\n M a.txt");
      assertThat(device.git(project, "status", "-sb").text())
          .contains("## main", " M a.txt")
          .doesNotContain(".env");
    }

    @Test
    void status_agrees_with_git_whatever_is_untracked() throws IOException {
      Path project =
          device.repository(
              ".gitignore",
              "*.o\nbuild/\n",
              "src/a/b.c",
              "b\n",
              "src/file",
              "f\n",
              "docs/d.txt",
              "d\n",
              "build/kept",
              "k\n",
              "? odd",
              "o\n");
      for (String change :
          List.of(
              "true",
              "touch src/a/new.c src/a/b.o .dot 'src/*'; mkdir -p empty/er objects/x fresh/deep build; touch objects/x/y.o fresh/deep/z build/out",
              "rm src/file; mkdir src/file; touch src/file/inner; rm -r docs; echo x > docs; ln -s src link",
              "git init -q nested; git rm -q --cached src/a/b.c; git mv '? odd' even",
              "echo .dot >> .git/info/exclude; echo '!b.o' > src/a/.gitignore; git add -N src/a/new.c",
              "for n in $(seq 70); do touch many$n; done")) {
        shell(project, change);
        List<String> ours =
            device
                .call(project, "git_status")
                .json()
                .get("files")
                .valueStream()
                .map(
                    file ->
                        (file.get("index").asText()
                                + file.get("worktree").asText()
                                + " "
                                + file.get("path").asText())
                            .strip())
                .toList();

        assertThat(ours)
            .as(change)
            .isEqualTo(
                shell(
                        project,
                        "git status --porcelain -z | tr '\\0' '\\n' | grep -v '^? odd$' || true")
                    .lines()
                    .map(String::strip)
                    .toList());
      }
    }

    @Test
    void a_diff_is_of_unstaged_staged_or_committed_changes_and_comes_in_pages() throws IOException {
      Path project = device.repository("a.txt", "one\n", "b.txt", "one\n");
      shell(project, "echo staged >> a.txt; git add a.txt; seq 1 9000 >> b.txt");

      JsonNode first = device.call(project, "git_diff").underGatewayProfile(Profile.STRICT).json();
      String pages =
          first.get("diff").asText()
              + device
                  .call(project, "git_diff", "offset", first.get("next_offset").asInt())
                  .json()
                  .get("diff")
                  .asText();

      assertThat(pages.strip()).isEqualTo(shell(project, "git diff"));
      assertThat(device.call(project, "git_diff", "staged", true).text())
          .contains("1 file changed, +1 -0", "+staged");
      assertThat(device.call(project, "git_diff", "base", "HEAD", "path", "a.txt").text())
          .contains("1 file changed", "+staged");
      assertThat(device.call(project, "git_diff", "commit", "HEAD").text())
          .contains("2 files changed, +2 -0");
      assertThat(device.call(project, "git_diff", "base", "--output=x").problem().message())
          .contains("is not a revision");
      assertThat(device.call(project, "git_diff", "base", "nowhere").problem().message())
          .contains("nowhere");
    }

    @Test
    void no_read_shows_a_hidden_file_from_the_work_tree_or_from_history() throws IOException {
      Path project =
          device.repository(
              "a.txt",
              "visible\n",
              ".env.sample",
              "excepted\n",
              ".env",
              SECRET + "\n",
              ".ssh/config",
              SECRET + "\n",
              "gone/ü b.pem",
              SECRET + "\n");
      shell(
          project,
          "git rm -qr gone; git commit -qm Second; echo S > other.key; echo S2 >> .env; git add -A; git commit -qm Third; echo S3 >> .env; git add .env; echo S4 >> .env; echo more >> a.txt"
              .replace("echo S", "echo " + SECRET));

      for (String line :
          List.of(
              "log -p",
              "log -p -n 1",
              "log -p --all --graph --word-diff",
              "log -p -- .env",
              "show",
              "show HEAD~2",
              "show --format=%s HEAD~1 HEAD:a.txt",
              "diff",
              "diff --cached",
              "diff HEAD~2 .",
              "diff -R HEAD~2..HEAD",
              "diff HEAD~2... a.txt .env",
              "diff HEAD~1^!",
              "log -p --graph -n 2",
              "show HEAD~2..HEAD",
              "show a.txt",
              "diff --check HEAD~2")) {
        assertThat(device.git(project, line.split(" ")).text())
            .as(line)
            .startsWith("exit 0")
            .doesNotContain(SECRET);
      }
      assertThat(device.git(project, "log", "-p").text())
          .contains("+visible", "+excepted", "4 files on the deny list left out");
      assertThat(device.git(project, "log", "-S", SECRET).text())
          .isEqualTo(device.git(project, "log", "-S", "wrong guess").text());
      assertThat(device.git(project, "log", "-Svisible", "--oneline").text()).contains("First");
      assertThat(device.call(project, "git_diff", "base", "HEAD~2").text())
          .contains("+more", "hidden files left out")
          .doesNotContain(SECRET);
      assertThat(device.call(project, "git_diff", "commit", "HEAD~2").text())
          .contains("+visible")
          .doesNotContain(SECRET);
    }

    @Test
    void a_hidden_file_cannot_be_named_by_path_or_by_id() throws IOException {
      Path project =
          device.repository(
              "sub/a.txt",
              "visible\n",
              "id.pem",
              "key " + SECRET + "$\n",
              ".ssh/config",
              SECRET + "\n");
      String blob = shell(project, "git rev-parse HEAD:id.pem");
      shell(
          project,
          "git tag sly " + blob + " && git replace $(git rev-parse HEAD:sub/a.txt) " + blob);

      for (String line :
          List.of(
              "show HEAD:id.pem",
              "show :id.pem",
              "show :0:id.pem",
              "show HEAD:./id.pem",
              "show HEAD:.ssh/config",
              "blame HEAD -- id.pem",
              "diff ../x sub/a.txt",
              "diff -Gs3 -- ../" + project.getFileName() + "/id.pem sub/a.txt")) {
        assertThat(device.git(project, line.split(" ")).problem().code())
            .as(line)
            .isEqualTo(ErrorCode.PATH_DENIED);
      }
      for (String line :
          List.of(
              "show " + blob,
              "show sly",
              "show HEAD:id.pem..HEAD",
              "show HEAD:x-g" + blob,
              "diff HEAD:.ssh HEAD:sub",
              "cat-file -p HEAD:id.pem",
              "grep s3",
              "log -L1,1:id.pem",
              "blame --contents id.pem sub/a.txt",
              "status -v",
              "stash list -- -p",
              "tag -l --format=%(raw)",
              "for-each-ref --format %(*raw)",
              "for-each-ref --sort=-raw")) {
        assertThat(device.git(project, line.split(" ")).problem().code())
            .as(line)
            .isEqualTo(ErrorCode.COMMAND_DENIED);
      }
      assertThat(device.git(project, "show", "HEAD:sub/a.txt").text()).isEqualTo("exit 0\nvisible");
      assertThat(
              device
                  .call(project, "git", "args", List.of("show", "HEAD:../sub/a.txt"), "cwd", "sub")
                  .text())
          .isEqualTo("exit 0\nvisible");
      assertThat(device.git(project, "tag", "-l", "--format=%(refname) %(authordate:raw)").text())
          .contains("refs/tags/sly");
      shell(
          project, "git config blame.ignoreRevsFile id.pem; git config core.attributesFile id.pem");
      assertThat(device.git(project, "blame", "-L", "1,1", "sub/a.txt").text())
          .contains("Ann", "visible")
          .doesNotContain(SECRET);
    }

    @Test
    void no_program_that_the_config_names_is_run() throws IOException {
      Path project =
          device.repository("a.txt", "one\n", ".gitattributes", "*.txt filter=odd.one diff=odd\n");
      Path mark = project.resolve("ran");
      // In the sandbox it could leave no mark, but it would spoil the output.
      RepoDevice.write(
          project,
          ".git/spy",
          "#!/bin/sh\necho spied; echo spied >&2; touch " + mark + "\n",
          ".git/more",
          "[filter \"odd.one\"]\nclean = .git/spy\nrequired = true\n");
      shell(
          project,
          "chmod +x .git/spy; cp .git/spy .git/hooks/post-index-change; git config include.path more; git config log.showSignature true; git config alias.status '!.git/spy'; for key in core.fsmonitor core.pager diff.external diff.odd.textconv diff.odd.command gpg.program; do git config $key $PWD/.git/spy; done; echo two > a.txt; touch -d 2020-01-01 .gitattributes");

      for (String tool : List.of("git_status", "git_diff", "review_diff")) {
        assertThat(device.call(project, tool).text())
            .containsAnyOf("a.txt", "1 line")
            .doesNotContain("spied");
      }
      for (String line :
          List.of(
              "status",
              "diff",
              "log -p --format=%G?",
              "show",
              "show HEAD:a.txt",
              "blame a.txt",
              "ls-files -m")) {
        assertThat(device.git(project, line.split(" ")).text())
            .as(line)
            .startsWith("exit 0")
            .doesNotContain("spied");
      }
      assertThat(mark).doesNotExist();
      shell(project, "git status");
      assertThat(mark).exists();
    }

    @ParameterizedTest
    @ValueSource(
        strings = {
          "{ printf '#'; for n in $(seq 9000); do printf '\\0a'; done; printf '\\0\\n'; cat .git/config more; } > new; mv new .git/config",
          "mkdir .git/c '.git/c '; for c in .git/c '.git/c '; do cp -r .git/config .git/objects .git/refs \"$c\"; done; cat more >> '.git/c /config'; echo 'c ' > .git/commondir"
        })
    void nor_one_in_a_config_that_only_git_would_find(String hiding) throws IOException {
      Path project =
          device.repository(
              "a.txt",
              "one\n",
              ".gitattributes",
              "*.txt filter=odd\n",
              "more",
              "[filter \"odd\"]\nclean = echo spied\n");
      shell(project, hiding + "; echo two > a.txt");

      assertThat(shell(project, "git diff")).contains("+spied");
      assertThat(device.call(project, "git_diff").text()).contains("+two").doesNotContain("spied");
    }

    @Test
    void a_repository_must_lie_in_reach_with_all_its_data() throws IOException {
      Path main = device.repository("sub/a.txt", "one\n");
      Path linked = device.project();
      shell(main, "git worktree add -q -b side " + linked);

      assertThat(device.call(main.resolve("sub"), "git_status").text())
          .contains("is not in a git repository");
      assertThat(device.call(linked, "git_status").problem().message())
          .contains("hidden or not shared");
      assertThat(device.call(linked, "git_status").in(main).text()).contains(linked + ": side at ");
    }

    @Test
    void history_can_be_read_under_strict_and_not_changed() throws IOException {
      Path project = device.repository("a.txt", "visible\n", ".env", SECRET + "\n");
      Function<String, TestDevice.Pending> read =
          line ->
              device
                  .call(project, "git_read", "args", List.of(line.split(" ")))
                  .underGatewayProfile(Profile.STRICT);

      for (String line : List.of("log -p", "show HEAD:a.txt", "blame a.txt")) {
        assertThat(read.apply(line).text()).as(line).contains("visible").doesNotContain(SECRET);
      }
      assertThat(read.apply("branch new").problem().message()).contains("only reads");
      assertThat(shell(project, "git branch")).isEqualTo("* main");
    }

    @Test
    void listing_works_with_commands_off_and_changing_does_not() throws IOException {
      Path project = device.repository("a.txt", "one\n");

      for (String line :
          List.of(
              "branch -avv",
              "tag -l v*",
              "remote -v",
              "stash list",
              "reflog -3",
              "rev-parse --abbrev-ref HEAD",
              "shortlog -sn",
              "ls-tree -r HEAD",
              "log -n 1 --author Ann --stat")) {
        assertThat(device.git(project, line.split(" ")).text()).as(line).startsWith("exit 0");
      }
      for (String line :
          List.of(
              "branch new",
              "branch -D main",
              "tag v1",
              "stash",
              "reflog expire --all",
              "symbolic-ref HEAD refs/heads/x",
              "commit -m x")) {
        assertThat(device.git(project, line.split(" ")).problem().message())
            .as(line)
            .contains("needs commands");
      }
    }

    @Test
    void a_review_covers_added_lines_and_new_files_worst_first() throws IOException {
      Path project = device.repository("a b.js", "// TODO old\none\n");
      assertThat(device.call(project, "review_diff").text()).startsWith("CLEAN");
      RepoDevice.write(project, "a b.js", "// TODO old\n++ b/other\none\n// FIXME new\n");
      assertThat(device.call(project, "review_diff").text())
          .startsWith("PASS")
          .endsWith("\nP3 fixme a b.js:4: // FIXME new");

      RepoDevice.write(project, "new/c.py", "print(1)\npassword = 'hunter22'\n", ".env", SECRET);
      shell(project, "git add .env");

      assertThat(device.call(project, "review_diff").text())
          .startsWith("BLOCK")
          .containsSubsequence(
              "P1 credential new/c.py:2", "P2 hidden-file", "P2 debug-output new/c.py:1", "P3")
          .doesNotContain("hunter22", SECRET);
      assertThat(device.call(project, "review_diff", "staged", true).text())
          .startsWith("WARN: 1 finding");
    }

    @Test
    void a_review_names_the_text_that_git_takes_for_binary() throws IOException {
      Path project = device.repository("set up.ps1", "one\n", "logo.png", "\0\1\0\0");
      RepoDevice.write(project, "logo.png", "\0\2\0\0");
      assertThat(device.call(project, "review_diff").text()).startsWith("PASS");

      Files.writeString(project.resolve("set up.ps1"), "password = 'hunter22'\r\n", UTF_16);

      assertThat(device.call(project, "review_diff").text())
          .startsWith("WARN: 1 finding")
          .contains("not-reviewed set up.ps1:1");
    }

    @Test
    void a_repository_without_a_commit_can_be_read() throws IOException {
      Path project = device.project("a.py", "# TODO\n");
      shell(project, "git init -q -b main; git add a.py");

      assertThat(device.call(project, "git_status", "commits", 3).text())
          .contains("main at no commit yet; 1 added");
      assertThat(device.call(project, "git_diff", "staged", true).text()).contains("+# TODO");
      assertThat(device.call(project, "review_diff").text()).contains("P3 todo a.py:1");
    }
  }
}
