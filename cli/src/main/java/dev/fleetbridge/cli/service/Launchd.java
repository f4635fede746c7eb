package dev.fleetbridge.cli.service;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

record Launchd(String name, boolean system) implements Supervisor {

  @Override
  public Path file() {
    return (system
            ? Path.of("/Library/LaunchDaemons")
            : Home.ofUser().resolve("Library/LaunchAgents"))
        .resolve(label() + ".plist");
  }

  @Override
  public String definition(Service service) {
    return """
        <?xml version="1.0" encoding="UTF-8"?>
        <plist version="1.0">
        <dict>
          <key>Label</key>%s
          <key>ProgramArguments</key>
          <array>%s</array>
          <key>EnvironmentVariables</key>
          <dict>
        %s  </dict>
        %s  <key>RunAtLoad</key><true/>
          <key>KeepAlive</key><true/>
        </dict>
        </plist>
        """
        .formatted(
            string(label()),
            service.command().stream().map(Launchd::string).collect(joining()),
            service.environment().entrySet().stream()
                .map(
                    variable ->
                        "    <key>"
                            + variable.getKey()
                            + "</key>"
                            + string(variable.getValue())
                            + "\n")
                .collect(joining()),
            service.user() == null ? "" : "  <key>UserName</key>" + string(service.user()) + "\n");
  }

  @Override
  public List<List<String>> toStart() throws IOException {
    return List.of(List.of("launchctl", "bootstrap", domain(), file().toString()));
  }

  @Override
  public List<List<String>> toStop() throws IOException {
    return List.of(List.of("launchctl", "bootout", domain() + "/" + label()));
  }

  @Override
  public String whenItRuns() {
    return (system ? "It starts with the machine" : "It starts when you log in")
        + ", and again if it is stopped.";
  }

  private String label() {
    return "dev." + name;
  }

  private String domain() throws IOException {
    return system ? "system" : "gui/" + Files.getAttribute(Home.ofUser(), "unix:uid");
  }

  private static String string(String text) {
    return "<string>" + Supervisor.xml(text) + "</string>";
  }
}
