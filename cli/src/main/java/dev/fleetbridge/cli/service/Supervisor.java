package dev.fleetbridge.cli.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** An OS's service manager: the file that defines a service, and the commands that load it. */
sealed interface Supervisor permits Systemd, Launchd, TaskScheduler {
  Path file();

  String definition(Service service);

  default byte[] encode(String definition) {
    return definition.getBytes(UTF_8);
  }

  List<List<String>> toStart() throws IOException;

  List<List<String>> toStop() throws IOException;

  String whenItRuns();

  static String xml(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
