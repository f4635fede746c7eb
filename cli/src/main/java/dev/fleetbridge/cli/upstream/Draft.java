package dev.fleetbridge.cli.upstream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.cli.config.ConfigFile;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.StoredSecrets;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One entry of mcpServers on its way to device.yaml, and the secrets that are kept out of it. */
record Draft(String name, ObjectNode keys, Map<String, String> secrets) {
  static final String SECTION = "mcpServers";

  Draft(String name) {
    this(name, Json.object(), new HashMap<>());
  }

  /** Sets a key, unless the value is the default: nothing, false or empty. */
  void set(String key, @Nullable Object value) {
    JsonNode json = value == null ? null : Json.tree(value);
    if (json != null
        && !(json.isContainerNode() && json.isEmpty())
        && !(json.isBoolean() && !json.booleanValue())) {
      int dot = key.indexOf('.');
      (dot < 0 ? keys : keys.withObjectProperty(key.substring(0, dot)))
          .set(key.substring(dot + 1), json);
    }
  }

  /** Refers to the secret from envRefs or headerRefs. */
  void refer(String section, String key, String secret) {
    keys.withObjectProperty(section).put(key, secret);
  }

  void keepSecret(String section, String key, String value) {
    secrets.put(secretFor(key), value);
    refer(section, key, secretFor(key));
  }

  String secretFor(String key) {
    return name + "." + key;
  }

  /** Refuses with every fault. */
  void check() {
    ObjectNode config = Json.object();
    config.putObject(SECTION).set(name, keys);
    Shapes.read(
        DevicePolicy.class,
        config,
        "key",
        faults -> new Problem(ErrorCode.INVALID_CONFIG, faults, "Nothing was changed."));
  }

  /** The secrets go first, so that a running device never lacks one. */
  void save(Home home) throws IOException {
    if (!secrets.isEmpty()) {
      new StoredSecrets(home).change(all -> all.putAll(secrets));
    }
    ConfigFile.DEVICE.in(home).set(List.of(SECTION, name), keys);
  }
}
