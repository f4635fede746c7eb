package dev.fleetbridge.gateway.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.GatewayConfig;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.runtime.config.ConfigFiles;
import dev.fleetbridge.runtime.config.ConfigTemplate;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.PrivateFiles;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The keys of a gateway.yaml, to be changed and written anew. */
record GatewayYaml(Home home, ObjectNode keys) {
  static GatewayYaml of(Home home) {
    ObjectNode keys = ConfigFiles.parse(home.gatewayConfig());
    ConfigFiles.bind(home.gatewayConfig(), keys, GatewayConfig.class);
    return new GatewayYaml(home, keys);
  }

  ObjectNode section(String name) {
    return ConfigFiles.section(keys, name);
  }

  /** A value that was not given leaves its key as it is. */
  GatewayYaml set(String section, String key, @Nullable Object value) {
    if (value != null) {
      section(section).set(key, Json.tree(value));
    }
    return this;
  }

  GatewayConfig config() {
    return Shapes.read(
        GatewayConfig.class,
        keys,
        "key",
        faults ->
            new Problem(
                ErrorCode.INVALID_ARGUMENT, faults, "Correct the arguments. Nothing was changed."));
  }

  void save() throws IOException {
    PrivateFiles.write(
        home.gatewayConfig(),
        ConfigTemplate.render(GatewayConfig.class, GatewayConfig.TITLE, keys).getBytes(UTF_8));
  }
}
