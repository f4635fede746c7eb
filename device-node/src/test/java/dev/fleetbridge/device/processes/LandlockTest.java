package dev.fleetbridge.device.processes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.policy.files.PathRules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("heavy")
class LandlockTest extends SandboxPromises {
  @Override
  void chooseBackend() throws IOException {
    assertThat(device.withoutBubblewrap().start(SHELL).capabilities().describe())
        .anyMatch(line -> line.contains("sandboxed with Landlock"));
  }

  @Test
  void it_refuses_while_a_root_holds_what_it_cannot_guard() throws IOException {
    for (String name : List.of(".env", ".git/config", PathRules.TRASH, "vendor/fleetbridge")) {
      Path guarded = CommandDevice.write(device.root.resolve(name), "x");

      assertThat(device.command("true").problem().render())
          .contains(
              "SANDBOX_UNAVAILABLE", guarded.toString(), "no permission to create a namespace");
      Files.delete(guarded);
      device.output("true");
    }
  }

  @Test
  void a_new_protected_file_is_set_aside() {
    assertThat(device.command("sh -s <<'E'\necho x > .envrc; echo x > plain\nE").text())
        .contains("was saved as");

    assertThat(device.root.resolve(".envrc")).doesNotExist();
    assertThat(device.root.resolve("plain")).exists();
  }
}
