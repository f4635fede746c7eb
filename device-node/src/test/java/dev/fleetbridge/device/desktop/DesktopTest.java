package dev.fleetbridge.device.desktop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetbridge.device.TestDevice;
import dev.fleetbridge.protocol.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import oshi.software.os.OSDesktopWindow;

class DesktopTest {
  @TempDir private Path folder;

  @Test
  void each_tool_is_off_until_enabled() {
    try (var device =
        TestDevice.start(
            folder,
            "media: {discover: true}",
            (guardian, settings) -> List.of(DesktopWorkers.start(guardian, settings)))) {
      assertThat(device.call("list_windows").problem().code()).isEqualTo(ErrorCode.TOOL_DISABLED);
      assertThat(device.call("media_inventory").text())
          .matches("(?s)\\d+ camera, \\d+ microphone and \\d+ speaker.*");
    }
  }

  @Test
  void media_devices_are_counted_by_their_nodes() throws IOException {
    Files.createDirectory(folder.resolve("snd"));
    for (String node :
        List.of("video0", "video-x", "snd/pcmC0D0c", "snd/pcmC0D0p", "snd/pcmC1D3p", "snd/timer")) {
      Files.createFile(folder.resolve(node));
    }

    assertThat(MediaDevices.countIn(folder).render())
        .startsWith("1 camera, 1 microphone and 2 speaker");
  }

  @Test
  void a_machine_without_a_display_says_so_and_titles_cannot_forge_lines() {
    assertThatThrownBy(() -> VisibleWindows.requireX11(Map.of()))
        .hasMessageContaining("no X display");
    assertThat(VisibleWindows.of(List.of(window("a\nb"), window(""))).render())
        .isEqualTo("1 of 1 windows\n0x2a a b");
  }

  private static OSDesktopWindow window(String title) {
    return new OSDesktopWindow(42, title, "", null, 1, 0, true);
  }
}
