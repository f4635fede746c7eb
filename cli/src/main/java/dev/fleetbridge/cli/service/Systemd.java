package dev.fleetbridge.cli.service;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.runtime.config.Home;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

record Systemd(String name, boolean system) implements Supervisor {

  @Override
  public Path file() {
    String config = System.getenv().getOrDefault("XDG_CONFIG_HOME", "");
    return system
        ? Path.of("/etc/systemd/system", unit())
        : (config.isEmpty() ? Home.ofUser().resolve(".config") : Path.of(config))
            .resolve("systemd/user/" + unit());
  }

  @Override
  public String definition(Service service) {
    var settings = new StringJoiner("\n");
    // systemd allows few characters in a program's path, and any in its arguments.
    settings.add(
        "ExecStart=/bin/sh "
            + service.command().stream()
                .map(word -> quoted(word.replace("$", "$$")))
                .collect(joining(" ")));
    service
        .environment()
        .forEach(
            (variable, value) -> settings.add("Environment=" + quoted(variable + "=" + value)));
    if (service.user() != null) {
      settings.add("User=" + service.user());
    }
    return """
        [Unit]
        Description=Fleetbridge
        After=network.target

        [Service]
        %s
        Restart=on-failure
        RestartSec=10
        # The node ends its own commands, and a JVM exits with 143 when it is told to stop.
        KillMode=mixed
        SuccessExitStatus=143

        [Install]
        WantedBy=%s
        """
        .formatted(settings, system ? "multi-user.target" : "default.target");
  }

  @Override
  public List<List<String>> toStart() {
    return List.of(
        systemctl("daemon-reload"), systemctl("enable", unit()), systemctl("restart", unit()));
  }

  @Override
  public List<List<String>> toStop() {
    return List.of(systemctl("disable", "--now", unit()));
  }

  @Override
  public String whenItRuns() {
    return system
        ? "It starts with the machine."
        : "It runs while you are logged in. `loginctl enable-linger` starts it with the machine.";
  }

  private String unit() {
    return name + ".service";
  }

  private List<String> systemctl(String... arguments) {
    return Stream.concat(
            Stream.of("systemctl", system ? "--system" : "--user"), Stream.of(arguments))
        .toList();
  }

  private static String quoted(String word) {
    return '"'
        + word.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n").replace("%", "%%")
        + '"';
  }
}
