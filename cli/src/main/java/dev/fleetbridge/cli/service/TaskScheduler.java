package dev.fleetbridge.cli.service;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.util.stream.Collectors.joining;

import dev.fleetbridge.runtime.config.Home;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.StringJoiner;

/** A task at log-on, since a Windows service would run outside the user's session and files. */
record TaskScheduler(String name, Home home) implements Supervisor {

  @Override
  public Path file() {
    return home.folder().resolve(name + ".xml");
  }

  @Override
  public String definition(Service service) {
    var script = new StringJoiner("; ");
    service
        .environment()
        .forEach((variable, value) -> script.add("$env:" + variable + "=" + quoted(value)));
    script
        .add("& " + service.command().stream().map(TaskScheduler::quoted).collect(joining(" ")))
        .add("exit $LASTEXITCODE");
    return """
        <Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
          <Triggers><LogonTrigger><UserId>%s</UserId></LogonTrigger></Triggers>
          <Settings>
            <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
            <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
            <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
            <RestartOnFailure><Interval>PT1M</Interval><Count>255</Count></RestartOnFailure>
          </Settings>
          <Actions>
            <Exec>
              <Command>powershell.exe</Command>
              <Arguments>-NoProfile -WindowStyle Hidden -EncodedCommand %s</Arguments>
            </Exec>
          </Actions>
        </Task>
        """
        .formatted(
            Supervisor.xml(System.getProperty("user.name")),
            Base64.getEncoder().encodeToString(script.toString().getBytes(UTF_16LE)));
  }

  /** schtasks reads UTF-16 with a byte order mark. */
  @Override
  public byte[] encode(String definition) {
    return ("\uFEFF" + definition).getBytes(UTF_16LE);
  }

  @Override
  public List<List<String>> toStart() {
    return List.of(
        List.of("schtasks", "/Create", "/F", "/TN", name, "/XML", file().toString()),
        List.of("schtasks", "/Run", "/TN", name));
  }

  @Override
  public List<List<String>> toStop() {
    return List.of(
        List.of("schtasks", "/End", "/TN", name),
        List.of("schtasks", "/Delete", "/F", "/TN", name));
  }

  @Override
  public String whenItRuns() {
    return "It starts when you log on.";
  }

  /** PowerShell takes curly quotes for straight ones. */
  private static String quoted(String word) {
    return "'" + word.replaceAll("['\u2018-\u201B]", "$0$0") + "'";
  }
}
