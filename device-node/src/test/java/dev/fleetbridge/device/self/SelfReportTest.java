package dev.fleetbridge.device.self;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.device.TestDevice;
import dev.fleetbridge.runtime.config.Home;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SelfReportTest {
  @Test
  void a_root_written_with_a_tilde_is_offered_by_its_full_path_and_has_its_disk(
      @TempDir Path home) {
    String user = Home.ofUser().toString();
    try (var device =
        TestDevice.start(home, "filesystem: {writable_roots: ['~']}", (_, _) -> List.of())) {
      var offer = device.node().hello().getOffer();

      assertThat(offer.getRootsList()).containsExactly(user);
      assertThat(offer.getWritableRootsList()).containsExactly(user);
      assertThat(device.call("get_system_info").json().get("disks")).hasSize(1);
    }
  }
}
