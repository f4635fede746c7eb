package dev.fleetbridge.device.repo;

import static dev.fleetbridge.device.repo.RepoDevice.shell;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.protocol.ErrorCode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No read shows a hidden file, runs a program or leaves the roots. */
interface GitGuardPromises {
  String SECRET = "s3cr3t";

  RepoDevice device();

  @Test
  default void no_read_shows_a_hidden_file_from_the_work_tree_or_from_history() throws IOException {
    Path project =
        device()
            .repository(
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
      assertThat(device().git(project, line.split(" ")).text())
          .as(line)
          .startsWith("exit 0")
          .doesNotContain(SECRET);
    }
    assertThat(device().git(project, "log", "-p").text())
        .contains("+visible", "+excepted", "4 files on the deny list left out");
    assertThat(device().git(project, "log", "-S", SECRET).text())
        .isEqualTo(device().git(project, "log", "-S", "wrong guess").text());
    assertThat(device().git(project, "log", "-Svisible", "--oneline").text()).contains("First");
    assertThat(device().call(project, "git_diff", "base", "HEAD~2").text())
        .contains("+more", "hidden files left out")
        .doesNotContain(SECRET);
    assertThat(device().call(project, "git_diff", "commit", "HEAD~2").text())
        .contains("+visible")
        .doesNotContain(SECRET);
  }

  @Test
  default void a_hidden_file_cannot_be_named_by_path_or_by_id() throws IOException {
    Path project =
        device()
            .repository(
                "sub/a.txt",
                "visible\n",
                "id.pem",
                "key " + SECRET + "$\n",
                ".ssh/config",
                SECRET + "\n");
    String blob = shell(project, "git rev-parse HEAD:id.pem");
    shell(
        project, "git tag sly " + blob + " && git replace $(git rev-parse HEAD:sub/a.txt) " + blob);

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
      assertThat(device().git(project, line.split(" ")).problem().code())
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
      assertThat(device().git(project, line.split(" ")).problem().code())
          .as(line)
          .isEqualTo(ErrorCode.COMMAND_DENIED);
    }
    assertThat(device().git(project, "show", "HEAD:sub/a.txt").text()).isEqualTo("exit 0\nvisible");
    assertThat(
            device()
                .call(project, "git", "args", List.of("show", "HEAD:../sub/a.txt"), "cwd", "sub")
                .text())
        .isEqualTo("exit 0\nvisible");
    assertThat(device().git(project, "tag", "-l", "--format=%(refname) %(authordate:raw)").text())
        .contains("refs/tags/sly");
    shell(project, "git config blame.ignoreRevsFile id.pem; git config core.attributesFile id.pem");
    assertThat(device().git(project, "blame", "-L", "1,1", "sub/a.txt").text())
        .contains("Ann", "visible")
        .doesNotContain(SECRET);
  }

  @Test
  default void no_program_that_the_config_names_is_run() throws IOException {
    Path project =
        device().repository("a.txt", "one\n", ".gitattributes", "*.txt filter=odd.one diff=odd\n");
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
      assertThat(device().call(project, tool).text())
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
      assertThat(device().git(project, line.split(" ")).text())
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
  default void nor_one_in_a_config_that_only_git_would_find(String hiding) throws IOException {
    Path project =
        device()
            .repository(
                "a.txt",
                "one\n",
                ".gitattributes",
                "*.txt filter=odd\n",
                "more",
                "[filter \"odd\"]\nclean = echo spied\n");
    shell(project, hiding + "; echo two > a.txt");

    assertThat(shell(project, "git diff")).contains("+spied");
    assertThat(device().call(project, "git_diff").text()).contains("+two").doesNotContain("spied");
  }

  @Test
  default void a_repository_must_lie_in_reach_with_all_its_data() throws IOException {
    Path main = device().repository("sub/a.txt", "one\n");
    Path linked = device().project();
    shell(main, "git worktree add -q -b side " + linked);

    assertThat(device().call(main.resolve("sub"), "git_status").text())
        .contains("is not in a git repository");
    assertThat(device().call(linked, "git_status").problem().message())
        .contains("hidden or not shared");
    assertThat(device().call(linked, "git_status").in(main).text()).contains(linked + ": side at ");
  }
}
