package dev.fleetbridge.cli.config;

import dev.fleetbridge.cli.nodes.Settings;
import dev.fleetbridge.device.uplink.ConnectProxy;
import dev.fleetbridge.gateway.GatewayConfig;
import dev.fleetbridge.gateway.http.HttpListener;
import dev.fleetbridge.gateway.http.PemFiles;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.runtime.config.ConfigEditor;
import dev.fleetbridge.runtime.config.ConfigFiles;
import dev.fleetbridge.runtime.config.Home;

/** The two config files of a home. */
public enum ConfigFile {
  DEVICE,
  GATEWAY;

  public ConfigEditor in(Home home) {
    return switch (this) {
      case DEVICE ->
          new ConfigEditor(home.deviceConfig(), DevicePolicy.class, Settings.DEVICE_TITLE);
      case GATEWAY ->
          new ConfigEditor(home.gatewayConfig(), GatewayConfig.class, GatewayConfig.TITLE);
    };
  }

  /** Its record, with defaults filled in. It refuses with every fault of the file. */
  public Object load(Home home) {
    return ConfigFiles.load(in(home).file(), in(home).type());
  }

  /** Refuses what a node would refuse at its start, short of trying ports and programs. */
  public void check(Home home) {
    switch (this) {
      case DEVICE -> ConnectProxy.parse(((DevicePolicy) load(home)).gateway().proxy());
      case GATEWAY -> {
        GatewayConfig.Serve serve = ((GatewayConfig) load(home)).serve();
        HttpListener.addressOf(serve);
        if (serve.tls() != null) {
          PemFiles.checked(serve.tls());
        }
      }
    }
  }
}
