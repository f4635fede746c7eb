package dev.fleetbridge.device.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.device.confinement.Root;
import dev.fleetbridge.policy.files.FilesystemPolicy;
import dev.fleetbridge.policy.files.PathRules;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.shape.Shapes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SandboxRulesTest {
  private static final Seatbelt SEATBELT =
      new Seatbelt(
          new PathRules(Shapes.read(FilesystemPolicy.class, Json.parse("{}".getBytes(UTF_8)))));

  @Test
  void a_seatbelt_profile_guards_names_that_do_not_exist_yet() {
    String profile = SEATBELT.profile(layout(false), Path.of("/state/tmp"));
    List<Pattern> guarded =
        Pattern.compile("regex #\"(/[^\"]+)\"")
            .matcher(profile)
            .results()
            .map(found -> Pattern.compile(found.group(1)))
            .toList();

    assertThat(
            List.of(
                "/work/a/.ENV",
                "/work/.ssh/id",
                "/work/b.pem",
                "/work/.git/hooks/x",
                "/work/.envrc"))
        .allMatch(path -> guarded.stream().anyMatch(name -> name.matcher(path).find()));
    assertThat(List.of("/work/aenv", "/work/b.pem.txt", "/work/.git/index", "/work/config"))
        .noneMatch(path -> guarded.stream().anyMatch(name -> name.matcher(path).find()));
  }

  @Test
  void a_seatbelt_profile_denies_after_it_allows_and_quotes_paths() {
    String profile = SEATBELT.profile(layout(false), Path.of("/state/tmp"));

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
    assertThat(SEATBELT.profile(layout(true), Path.of("/state/tmp")))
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

  private static Layout layout(boolean network) {
    return new Layout(
        List.of(Path.of("/usr")),
        Map.of(),
        List.of(new Root(Path.of("/work"), true), new Root(Path.of("/shelf"), false)),
        List.of(Path.of("/work/a\")\\.key")),
        List.of(Path.of("/work/.git/config")),
        Path.of("/state/home"),
        true,
        network,
        false);
  }
}
