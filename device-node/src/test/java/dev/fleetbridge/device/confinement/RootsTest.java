package dev.fleetbridge.device.confinement;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.disk.Disk;
import dev.fleetbridge.device.disk.Entry;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.disk.Kind;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.ConfigFiles;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RootsTest {
  @TempDir Path temporary;
  private Path base;
  private Path root;

  @BeforeEach
  void makeFolders() throws IOException {
    base = temporary.toRealPath();
    root = base.resolve("root");
    write("root/sub/a.txt", "inside");
    write("root-sib/a.txt", "secret");
  }

  @ParameterizedTest
  @EnumSource
  void links_that_stay_inside_the_roots_work(Disk disk) throws IOException {
    Files.createSymbolicLink(root.resolve("relative"), Path.of("sub/../sub/a.txt"));
    Files.createSymbolicLink(root.resolve("absolute"), root.resolve("sub"));
    Files.createSymbolicLink(base.resolve("alias"), root);
    Roots roots = roots(disk, "");

    for (String path :
        List.of("sub/a.txt", "relative", "absolute/a.txt", base + "/alias/relative")) {
      assertThat(read(roots, path)).isEqualTo("inside");
      assertThat(roots.locate(path).path()).isEqualTo(root.resolve("sub/a.txt"));
    }
  }

  @ParameterizedTest
  @EnumSource
  void every_way_out_is_denied_whether_or_not_the_target_exists(Disk disk) throws IOException {
    Files.createSymbolicLink(root.resolve("l"), base.resolve("root-sib"));
    Files.createSymbolicLink(root.resolve("chain"), Path.of("l"));
    Files.createSymbolicLink(root.resolve("loop"), Path.of("loop"));
    Roots roots = roots(disk, "");

    for (String path :
        List.of(
            "l/a.txt",
            "l/none",
            "chain/a.txt",
            "../root-sib/a.txt",
            base + "/root-sib/a.txt",
            "l/../root-sib/a.txt",
            "loop",
            "~")) {
      assertThat(refusal(roots, path).code()).as(path).isEqualTo(ErrorCode.PATH_DENIED);
    }
  }

  @ParameterizedTest
  @EnumSource
  void deny_rules_judge_the_name_given_and_the_name_reached(Disk disk) throws IOException {
    write("root/.env", "secret");
    write("root/.env.example", "sample");
    Files.createSymbolicLink(root.resolve("notes"), Path.of(".env"));
    Files.createSymbolicLink(root.resolve("server.pem"), Path.of("sub/a.txt"));
    Roots roots = roots(disk, ", deny_except: [.env.example]");

    for (String path : List.of(".env", ".ENV", "notes", "server.pem", ".ssh/../sub/a.txt")) {
      assertThat(refusal(roots, path).message()).as(path).contains("is hidden");
    }
    assertThat(read(roots, ".env.example")).isEqualTo("sample");
  }

  @ParameterizedTest
  @EnumSource
  void the_nodes_home_is_out_of_reach_inside_a_root(Disk disk) throws IOException {
    Roots roots = roots(disk, "");

    assertThat(refusal(roots, "state/device.yaml").code()).isEqualTo(ErrorCode.PATH_DENIED);
    assertThat(roots.hides(root, "state")).isTrue();
    assertThat(roots.hides(root.resolve("sub"), "state")).isFalse();
  }

  @ParameterizedTest
  @EnumSource
  void a_folder_swapped_for_a_link_after_the_check_is_not_followed(Disk disk) throws IOException {
    Roots roots = roots(disk, "");
    Place checked = roots.locate("sub/a.txt");
    Files.move(root.resolve("sub"), root.resolve("aside"));
    Files.createSymbolicLink(root.resolve("sub"), base.resolve("root-sib"));

    assertThatThrownBy(() -> roots.openFile(checked)).hasMessageContaining("became a link");
  }

  @ParameterizedTest
  @EnumSource
  void a_listing_gives_each_entry_its_own_kind(Disk disk) throws IOException {
    write("root/sub/deeper/b.txt", "");
    Files.createSymbolicLink(root.resolve("sub/link"), Path.of("deeper"));

    try (Folder folder = roots(disk, "").openFolder("sub")) {
      assertThat(folder.list())
          .containsExactlyInAnyOrder(
              new Entry("a.txt", Kind.FILE),
              new Entry("deeper", Kind.DIRECTORY),
              new Entry("link", Kind.SYMLINK));
      assertThat(folder.list()).hasSize(3);
    }
  }

  @ParameterizedTest
  @EnumSource
  void a_look_alike_name_is_offered_in_escaped_form(Disk disk) throws IOException {
    write("root/9\u202FAM.txt", "x");
    write("root/a%20b.txt", "literal");
    Roots roots = roots(disk, "");

    assertThat(refusal(roots, "9 AM.txt").message()).contains("9\\u202FAM.txt");
    assertThat(read(roots, "9\u202FAM.txt")).isEqualTo("x");
    assertThat(read(roots, "a%20b.txt")).isEqualTo("literal");
    assertThat(refusal(roots, "%2e%2e/root-sib/a.txt").code()).isEqualTo(ErrorCode.NOT_FOUND);
  }

  @ParameterizedTest
  @EnumSource
  void a_missing_root_is_reported_and_served_once_it_is_back(Disk disk) throws IOException {
    Path drive = base.resolve("drive");
    Roots roots = roots(disk, ", writable_roots: ['" + drive + "']");

    assertThat(roots.missing()).containsExactly(new Root(drive, true));
    assertThat(roots.all()).containsExactly(new Root(root, false));
    assertThat(refusal(roots, drive + "/a.txt").message()).contains("is missing");
    write("drive/a.txt", "back");
    assertThat(read(roots, drive + "/a.txt")).isEqualTo("back");
  }

  @Test
  void only_writable_roots_change_and_never_the_installation() throws IOException {
    Roots roots = roots(Disk.best(), ", writable_roots: ['" + root + "/sub']");

    assertThat(roots.writable(roots.locate("sub/new")).root().path()).endsWithRaw(Path.of("sub"));
    assertThatThrownBy(() -> roots.writable(roots.locate("new"))).hasMessageContaining("READ_ONLY");
    assertThatThrownBy(() -> roots.writable(roots.locate("sub/opt/app/x.jar")))
        .hasMessageContaining("running Fleetbridge");
    assertThatThrownBy(() -> roots.removable(roots.locate("sub/opt")))
        .hasMessageContaining("running Fleetbridge");
  }

  private Roots roots(Disk disk, String moreKeys) throws IOException {
    var home = new Home(root.resolve("state"));
    write("root/state/device.yaml", "filesystem: {roots: ['" + root + "']" + moreKeys + "}");
    var policy = ConfigFiles.load(home.deviceConfig(), DevicePolicy.class);
    return new Roots(
        new DeviceSettings("test", policy, home, List.of(root.resolve("sub/opt/app"))), disk);
  }

  private void write(String path, String content) throws IOException {
    Files.createDirectories(base.resolve(path).getParent());
    Files.writeString(base.resolve(path), content);
  }

  private static String read(Roots roots, String path) throws IOException {
    try (OpenFile file = roots.openFile(path)) {
      return new String(file.bytes(0, 100), UTF_8);
    }
  }

  private static Problem refusal(Roots roots, String path) {
    return assertThrows(Refusal.class, () -> read(roots, path), path).problem();
  }
}
