package dev.fleetbridge.gateway.owner;

import dev.fleetbridge.gateway.GatewayConfig;
import dev.fleetbridge.gateway.sharding.Presence;
import dev.fleetbridge.runtime.config.Home;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a gateway stands right now, which flags may have made different from its config.
 *
 * @param mcpUrl null while it is stopped
 */
public record Standing(
    Home home,
    @Nullable String mcpUrl,
    String deviceHost,
    int devicePort,
    Duration inviteLifetime,
    Presence presence) {

  public static Standing stopped(Home home, GatewayConfig config) {
    GatewayConfig.Devices devices = config.devices();
    return new Standing(
        home,
        null,
        devices.host(),
        devices.port(),
        Duration.ofSeconds(devices.inviteSeconds()),
        new Presence());
  }
}
