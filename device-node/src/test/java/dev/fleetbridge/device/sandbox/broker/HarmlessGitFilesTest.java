package dev.fleetbridge.device.sandbox.broker;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class HarmlessGitFilesTest {
  @Test
  void a_config_that_could_run_something_is_not_harmless() {
    assertThat(
            List.of(
                "[core]\nfsmonitor = x",
                "[include]\npath = x",
                "[core] pager = x",
                "[remote \"o\"]\nurl = ext::x",
                "[user]\nname = a\\\n[core]",
                "[core]\nworktree = .."))
        .noneMatch(config -> isHarmless(".git/config", config));
    assertThat(
            isHarmless(
                ".git/config",
                "[core]\n\tbare = false\n[remote \"origin\"]\n\turl = https://example.test/a.git\n"))
        .isTrue();
  }

  @Test
  void a_submodules_work_tree_lies_in_its_repository() {
    String config = "a/.git/modules/m/config";

    assertThat(List.of("../../../../b", "../..", "../../hooks", "../../../.husky", "/home"))
        .noneMatch(tree -> isHarmless(config, "[core]\nworktree = " + tree));
    assertThat(isHarmless(config, "[core]\nworktree = ../../../m")).isTrue();
  }

  @Test
  void a_git_file_points_only_at_a_record_whose_config_is_protected() {
    assertThat(
            List.of(
                "../plain",
                "/elsewhere/.git/worktrees/t",
                "../.git/modules/../../plain",
                "../.git/worktrees/t/refs",
                "../.git/modules/m\nx"))
        .noneMatch(gitDir -> isHarmless("t/.git", "gitdir: " + gitDir + "\n"));
    assertThat(List.of("../.git/modules/m", "/shared/.git/worktrees/t"))
        .allMatch(gitDir -> isHarmless("t/.git", "gitdir: " + gitDir + "\n"));
  }

  private static boolean isHarmless(String file, String content) {
    return HarmlessGitFiles.include(
        Path.of("/shared", file), content, path -> path.startsWith("/shared"));
  }
}
