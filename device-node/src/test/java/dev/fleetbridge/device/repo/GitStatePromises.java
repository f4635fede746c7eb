package dev.fleetbridge.device.repo;

import static dev.fleetbridge.device.repo.RepoDevice.shell;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.device.TestDevice;
import dev.fleetbridge.policy.Profile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Status, diffs, history and reviews tell what git knows. */
interface GitStatePromises {
  RepoDevice device();

  @Test
  default void status_tells_every_kind_of_change_also_under_strict() throws IOException {
    Path project =
        device()
            .repository(
                "a.txt",
                "a\n",
                "gone.txt",
                "gone\n",
                "old name.txt",
                "moved\n",
                ".env.example",
                "A=1\n");
    assertThat(device().call(project, "git_status").text()).endsWith("; clean");
    shell(
        project,
        "echo b >> a.txt; rm gone.txt; git mv 'old name.txt' 'né w.txt'; echo n > 'line\nbreak'; echo x > new.key; git add new.key");

    assertThat(
            device()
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
    assertThat(device().call(project, "git_status", "path", "a.txt").text())
        .endsWith("1 modified\n M a.txt");
    assertThat(device().git(project, "status", "-sb").text())
        .contains("## main", " M a.txt")
        .doesNotContain(".env");
  }

  @Test
  default void status_agrees_with_git_whatever_is_untracked() throws IOException {
    Path project =
        device()
            .repository(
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
          device()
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
  default void a_diff_is_of_unstaged_staged_or_committed_changes_and_comes_in_pages()
      throws IOException {
    Path project = device().repository("a.txt", "one\n", "b.txt", "one\n");
    shell(project, "echo staged >> a.txt; git add a.txt; seq 1 9000 >> b.txt");

    JsonNode first = device().call(project, "git_diff").underGatewayProfile(Profile.STRICT).json();
    String pages =
        first.get("diff").asText()
            + device()
                .call(project, "git_diff", "offset", first.get("next_offset").asInt())
                .json()
                .get("diff")
                .asText();

    assertThat(pages.strip()).isEqualTo(shell(project, "git diff"));
    assertThat(device().call(project, "git_diff", "staged", true).text())
        .contains("1 file changed, +1 -0", "+staged");
    assertThat(device().call(project, "git_diff", "base", "HEAD", "path", "a.txt").text())
        .contains("1 file changed", "+staged");
    assertThat(device().call(project, "git_diff", "commit", "HEAD").text())
        .contains("2 files changed, +2 -0");
    assertThat(device().call(project, "git_diff", "base", "--output=x").problem().message())
        .contains("is not a revision");
    assertThat(device().call(project, "git_diff", "base", "nowhere").problem().message())
        .contains("nowhere");
  }

  @Test
  default void history_can_be_read_under_strict_and_not_changed() throws IOException {
    Path project =
        device().repository("a.txt", "visible\n", ".env", GitGuardPromises.SECRET + "\n");
    Function<String, TestDevice.Pending> read =
        line ->
            device()
                .call(project, "git_read", "args", List.of(line.split(" ")))
                .underGatewayProfile(Profile.STRICT);

    for (String line : List.of("log -p", "show HEAD:a.txt", "blame a.txt")) {
      assertThat(read.apply(line).text())
          .as(line)
          .contains("visible")
          .doesNotContain(GitGuardPromises.SECRET);
    }
    assertThat(read.apply("branch new").problem().message()).contains("only reads");
    assertThat(shell(project, "git branch")).isEqualTo("* main");
  }

  @Test
  default void listing_works_with_commands_off_and_changing_does_not() throws IOException {
    Path project = device().repository("a.txt", "one\n");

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
      assertThat(device().git(project, line.split(" ")).text()).as(line).startsWith("exit 0");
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
      assertThat(device().git(project, line.split(" ")).problem().message())
          .as(line)
          .contains("needs commands");
    }
  }

  @Test
  default void a_review_covers_added_lines_and_new_files_worst_first() throws IOException {
    Path project = device().repository("a b.js", "// TODO old\none\n");
    assertThat(device().call(project, "review_diff").text()).startsWith("CLEAN");
    RepoDevice.write(project, "a b.js", "// TODO old\n++ b/other\none\n// FIXME new\n");
    assertThat(device().call(project, "review_diff").text())
        .startsWith("PASS")
        .endsWith("\nP3 fixme a b.js:4: // FIXME new");

    RepoDevice.write(
        project, "new/c.py", "print(1)\npassword = 'hunter22'\n", ".env", GitGuardPromises.SECRET);
    shell(project, "git add .env");

    assertThat(device().call(project, "review_diff").text())
        .startsWith("BLOCK")
        .containsSubsequence(
            "P1 credential new/c.py:2", "P2 hidden-file", "P2 debug-output new/c.py:1", "P3")
        .doesNotContain("hunter22", GitGuardPromises.SECRET);
    assertThat(device().call(project, "review_diff", "staged", true).text())
        .startsWith("WARN: 1 finding");
  }

  @Test
  default void a_review_names_the_text_that_git_takes_for_binary() throws IOException {
    Path project = device().repository("set up.ps1", "one\n", "logo.png", "\0\1\0\0");
    RepoDevice.write(project, "logo.png", "\0\2\0\0");
    assertThat(device().call(project, "review_diff").text()).startsWith("PASS");

    Files.writeString(project.resolve("set up.ps1"), "password = 'hunter22'\r\n", UTF_16);

    assertThat(device().call(project, "review_diff").text())
        .startsWith("WARN: 1 finding")
        .contains("not-reviewed set up.ps1:1");
  }

  @Test
  default void a_repository_without_a_commit_can_be_read() throws IOException {
    Path project = device().project("a.py", "# TODO\n");
    shell(project, "git init -q -b main; git add a.py");

    assertThat(device().call(project, "git_status", "commits", 3).text())
        .contains("main at no commit yet; 1 added");
    assertThat(device().call(project, "git_diff", "staged", true).text()).contains("+# TODO");
    assertThat(device().call(project, "review_diff").text()).contains("P3 todo a.py:1");
  }
}
