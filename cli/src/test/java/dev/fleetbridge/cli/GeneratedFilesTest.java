package dev.fleetbridge.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.cli.nodes.Settings;
import dev.fleetbridge.gateway.GatewayConfig;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.runtime.config.ConfigFiles;
import dev.fleetbridge.runtime.config.ConfigTemplate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Keeps the files that are written from declarations current. -Dregenerate rewrites them. */
class GeneratedFilesTest {
  @Test
  void the_tool_reference_matches_the_declarations() throws IOException {
    expect("docs/tools.md", ToolReference.render());
  }

  @Test
  void the_example_configs_list_every_key_and_load_as_the_defaults() throws IOException {
    Path device =
        expect(
            "configs/device.yaml",
            ConfigTemplate.render(DevicePolicy.class, Settings.DEVICE_TITLE, Json.object()));
    Path gateway =
        expect(
            "configs/gateway.yaml",
            ConfigTemplate.render(GatewayConfig.class, GatewayConfig.TITLE, Json.object()));

    assertThat(ConfigFiles.load(device, DevicePolicy.class))
        .isEqualTo(Shapes.read(DevicePolicy.class, Json.object()));
    assertThat(ConfigFiles.load(gateway, GatewayConfig.class))
        .isEqualTo(Shapes.read(GatewayConfig.class, Json.object()));
  }

  private static Path expect(String name, String content) throws IOException {
    Path file = Path.of("..").resolve(name);
    if (Boolean.getBoolean("regenerate")) {
      Files.createDirectories(file.getParent());
      Files.writeString(file, content);
    }
    assertThat(file).as("Out of date. Run: mvn test -Dregenerate").hasContent(content);
    return file;
  }
}
