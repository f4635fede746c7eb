package dev.fleetbridge.cli.nodes;

import dev.fleetbridge.device.uplink.Identity;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.NodeLock;
import java.io.IOException;
import java.util.List;

/** What a home folder is set up to run. */
public enum NodeKind {
  GATEWAY("up"),
  DEVICE("device run");

  private final String command;

  NodeKind(String command) {
    this.command = command;
  }

  /** A home that has not joined a gateway runs one. */
  public static NodeKind of(Home home) throws IOException {
    return !home.hasGateway() && Identity.load(home).isPresent() ? DEVICE : GATEWAY;
  }

  /** The arguments that run it in the foreground. */
  public List<String> command() {
    return List.of(command.split(" ", -1));
  }

  public boolean isRunning(Home home) throws IOException {
    return NodeLock.isHeld(home, Names.of(this));
  }
}
