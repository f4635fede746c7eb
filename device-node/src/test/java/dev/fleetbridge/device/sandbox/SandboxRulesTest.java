package dev.fleetbridge.device.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.device.confinement.Root;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SandboxRulesTest {
  @Test
  void a_seatbelt_profile_denies_after_it_allows_and_quotes_paths() {
    String profile = Seatbelt.profile(layout(false), Path.of("/state/tmp"));

    assertThat(profile)
        .containsSubsequence(
            "(deny default)",
            "(allow file-read* (subpath \"/usr\"))",
            "(allow file-write* (subpath \"/work\"))",
            "(deny file-write-unlink (literal \"/work/.git\"))",
            "(deny file-write* (subpath \"/work/.git/config\"))",
            "(deny file-read* file-write* (subpath \"/work/a\\\")\\\\.key\"))",
            "(allow file-read* file-write* (subpath \"/state/home\"))")
        .doesNotContain("(allow file-write* (subpath \"/shelf\"))", "network");
    assertThat(Seatbelt.profile(layout(true), Path.of("/state/tmp")))
        .contains("(allow network-outbound (remote ip)");
  }

  @Test
  void toolchains_never_open_the_users_home_or_data(@TempDir Path home) throws IOException {
    for (String folder :
        List.of(
            "bin",
            "lib",
            ".local/bin",
            ".local/lib",
            ".local/share",
            ".cargo/bin",
            "node/bin",
            "node/lib",
            "node/private")) {
      Files.createDirectories(home.resolve(folder));
    }
    Path node =
        Files.createFile(
            home.resolve("node/bin/node"),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    Files.createSymbolicLink(home.resolve("bin/node"), node);

    assertThat(
            Toolchains.behind(
                Stream.of("", "..", "bin", ".local/bin", ".cargo/bin", "missing")
                    .map(name -> home.resolve(name).normalize())
                    .toList(),
                home))
        .map(path -> home.relativize(path).toString())
        .containsExactlyInAnyOrder(
            "bin", ".local/bin", ".local/lib", ".cargo/bin", "node/bin", "node/lib");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[core]\nfsmonitor = x",
        "[include]\npath = x",
        "[core] pager = x",
        "[remote \"o\"]\nurl = ext::x",
        "[user]\nname = a\\\n[core]"
      })
  void a_git_config_that_could_run_something_is_not_harmless(String config) {
    assertThat(HarmlessGitFiles.isPlain(config)).isFalse();
    assertThat(
            HarmlessGitFiles.isPlain(
                "[core]\n\tbare = false\n[remote \"origin\"]\n\turl = https://example.test/a.git\n"))
        .isTrue();
  }

  private static Layout layout(boolean network) {
    return new Layout(
        List.of(Path.of("/usr")),
        Map.of(),
        List.of(new Root(Path.of("/work"), true), new Root(Path.of("/shelf"), false)),
        List.of(Path.of("/work/a\")\\.key")),
        List.of(Path.of("/work/.git/config")),
        Path.of("/state/home"),
        network,
        false);
  }
}
