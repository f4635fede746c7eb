package dev.fleetbridge.cli.operation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.runtime.install.Installation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archives of the build, far from the checkout. */
@Tag("heavy")
class DistributionIT {
  private static final Path ARCHIVES = Machine.LAUNCHER.getParent().resolveSibling("archives");

  @TempDir Path folder;

  @Test
  void a_gateway_from_the_plain_archive_installs_a_device_that_needs_no_jdk() throws Exception {
    Path unpacked = Files.createDirectory(folder.resolve("unpacked"));
    Path plain =
        ARCHIVES.resolve(
            Files.readAllLines(ARCHIVES.resolve("SHA256SUMS")).getFirst().split(" +", -1)[1]);
    assertThat(
            new ProcessBuilder("tar", "-xzf", plain.toString(), "--strip-components=1")
                .directory(unpacked.toFile())
                .inheritIO()
                .start()
                .waitFor())
        .isZero();
    assertThat(unpacked.resolve("LICENSE")).content().contains("Apache License");
    Path laptopHome = folder.resolve("user");

    try (Machine gateway = running(unpacked.resolve("bin/fleetbridge"), "gateway");
        Machine terminal =
            new Machine(
                folder.resolve("laptop"),
                List.of("env", "HOME=" + laptopHome, "XDG_DATA_HOME=", "sh", "-c", "eval \"$1\""));
        Machine laptop = running(laptopHome.resolve(".local/bin/fleetbridge"), "laptop")) {
      gateway.start("up", "--port", "0", "--device-port", "0").awaitLog("is up.");
      gateway.run("pack").data();
      String line =
          gateway
              .run("invite", "laptop")
              .err()
              .lines()
              .filter(text -> text.contains("sha256sum"))
              .findFirst()
              .orElseThrow();

      Path served = unpacked.resolve("archives");
      assertThat(whileAltered(served.resolve("install.sh"), () -> terminal.run(line)).out())
          .contains("FAILED");
      try (Stream<Path> files = Files.list(served)) {
        Path selfContained =
            files
                .filter(file -> file.getFileName().toString().contains("-linux-"))
                .findFirst()
                .orElseThrow();
        assertThat(whileAltered(selfContained, () -> terminal.run(line)).refusal())
            .contains("nothing was installed");
      }
      assertThat(laptopHome.resolve(".local/share/fleetbridge")).isEmptyDirectory();

      terminal.start(line + " --root . --write --commands").awaitLog("Connected to");
      assertThat(
              gateway
                  .run("call", "search_code", "device=laptop", "path=.", "pattern=notes of")
                  .data())
          .contains("notes of laptop");
      assertThat(
              gateway.run("call", "run_command", "device=laptop", "command=cat notes.txt").data())
          .contains("notes of laptop");
      assertThat(laptop.run("doctor").data())
          .contains(laptopHome + "/.local/share/fleetbridge/", "/runtime.");
      laptop.run("stop").data();
    }
  }

  /** A machine whose commands go to another launcher than the build's. */
  private Machine running(Path launcher, String name) {
    return new Machine(
        folder.resolve(name),
        List.of("sh", "-c", "exec " + Installation.quoted(launcher.toString()) + " \"$@\""));
  }

  private static Machine.Output whileAltered(Path file, Supplier<Machine.Output> install)
      throws IOException {
    try (var content = FileChannel.open(file, StandardOpenOption.APPEND)) {
      content.write(ByteBuffer.wrap(new byte[] {'\n'}));
      Machine.Output output = install.get();
      content.truncate(content.size() - 1);
      assertThat(output.exitCode()).isNotZero();
      return output;
    }
  }
}
