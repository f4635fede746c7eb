package dev.fleetbridge.bench.systems;

import dev.fleetbridge.bench.client.Endpoint;
import dev.fleetbridge.bench.simulated.EchoServer;
import dev.fleetbridge.runtime.audit.AuditReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A gateway and one remote device that offers every tool, with an upstream server named `up`. */
public record FullFleet(Lab lab, Fleet fleet, Program gateway, Program device, Path root) {
  private static final String SCOPES =
      "computer:read,computer:write,computer:execute,computer:process,desktop:observe,media:discover,browser:read,browser:act";

  /** The variables are added to the device's environment. */
  public static FullFleet start(Lab lab, Map<String, String> variables) throws Exception {
    var fleet = new Fleet(lab);
    Files.writeString(
        fleet.home(Fleet.GATEWAY).resolve("gateway.yaml"), "files_route: {device: remote}\n");
    // The only device is every call's default.
    Program gateway = fleet.up(Map.of(), "--no-local");
    fleet.configureRemote(
        """
        filesystem: {roots: ['%1$s'], writable_roots: ['%1$s']}
        commands: {mode: unrestricted}
        processes: {allow_kill: true}
        desktop: {observe: true}
        media: {discover: true}
        browser: {trusted_domains: [127.0.0.1]}
        mcpServers:
          up:
            command: '%2$s'
            args: [-XX:+UseSerialGC, -XX:TieredStopAtLevel=1, -cp, '%3$s', %4$s]
            required: true
            policy: {readOnlyTools: [echo]}
        """
            .formatted(
                lab.folder("root"),
                Lab.java(),
                System.getProperty("java.class.path"),
                EchoServer.class.getName()));
    return new FullFleet(lab, fleet, gateway, fleet.enrol(variables), lab.folder("root"));
  }

  /** A token with every scope, for the route `computer` or `rest`. */
  public String token(String name, String route) throws IOException, InterruptedException {
    return fleet.token(name, "--route", route, "--scopes", SCOPES);
  }

  public Endpoint connect(String token) throws IOException {
    return fleet.connect(token, "?toolsets=all");
  }

  public void startBrowser(String token) throws Exception {
    Surfer.pair(lab, fleet.onRemote("browser", "setup"), connect(token));
  }

  /**
   * A caller is told this id only when a call outlasts its reply, so it comes from the audit log.
   */
  public String idOfLastCall(String tool) throws IOException {
    return AuditReader.newest(
            fleet.home(Fleet.REMOTE).resolve("audit"),
            "device",
            1,
            found -> found.path("tool").asText().equals(tool))
        .getFirst()
        .path("request_id")
        .asText();
  }

  /** Changes a key of device.yaml, and waits until the running device has adopted it. */
  public void set(String key, Object value) throws Exception {
    long before = adoptions();
    fleet.onRemote("config", "set", key, value);
    device.await("the change of " + key, () -> adoptions() > before);
  }

  private long adoptions() throws IOException {
    return Files.readString(device.log())
        .lines()
        .filter(line -> line.contains("Adopted the change"))
        .count();
  }
}
