package dev.fleetbridge.cli.operation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.Programs;
import dev.fleetbridge.protocol.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("heavy")
class SettingUpIT {
  @TempDir Path folder;
  private Machine machine;

  @BeforeEach
  void makeMachine() {
    machine = new Machine(folder.resolve("o'dd 100% $HOME & \"co\""));
  }

  @AfterEach
  void stopEverything() {
    machine.close();
  }

  @Test
  void config_changes_one_key_and_keeps_the_rest_of_a_file_as_it_was_saved() {
    Path file = machine.home().resolve("device.yaml");
    Machine.write(file, "\uFEFF# mine\r\nprofile: strict # for now\r\n");

    machine.run("config", "set", "filesystem.deny", "/srv/a b", "123").data();
    String saved = Machine.read(file);
    assertThat(saved).contains("# mine\r\nprofile: strict # for now\r\n");
    assertThat(machine.run("config", "get", "filesystem.deny").json())
        .isEqualTo(Json.tree(List.of("/srv/a b", "123")));
    assertThat(machine.run("config", "get", "serve.port").data()).isEqualTo("8791");
    assertThat(machine.run("config", "get", "profile", "--gateway").data()).isEqualTo("full");
    assertThat(machine.run("config", "path").data()).isEqualTo(file.toString());

    assertThat(machine.run("config", "set", "commands.mod", "allowlist").refusal())
        .contains("Did you mean 'mode'?");
    assertThat(machine.run("config", "set", "profile", "lax").refusal())
        .contains("one of strict, balanced, full");
    assertThat(machine.run("config", "set", "filesystem.roots", "code").refusal())
        .contains("'code' is a relative path");
    assertThat(machine.run("config", "set", "commands.readable", "sdk").refusal())
        .contains("relative");
    assertThat(Machine.read(file)).isEqualTo(saved);
    machine.run("config", "set", "filesystem.writable_roots", "/srv/a b/in", "~/old").data();
    assertThat(machine.run("config", "set", "filesystem.roots", "/srv/a b").err())
        .contains("~/old is still shared")
        .doesNotContain("/in is");

    machine.run("config", "unset", "profile").data();
    assertThat(machine.run("config", "get", "profile").data()).isEqualTo("balanced");
    assertThat(machine.run("config", "check").data()).contains("device.yaml is valid");
  }

  @Test
  void service_definitions_are_valid_whatever_the_paths_hold() throws Exception {
    assertThat(machine.run("service", "install", "--print").refusal())
        .contains("Nothing is set up");
    machine.run("config", "set", "profile", "strict").data();

    Path unit = folder.resolve("fleetbridge.service");
    Machine.write(unit, machine.run("service", "install", "--print").data() + "\n");
    assertThat(Machine.read(unit)).contains("\"up\"", "100%% $HOME & \\\"co\\\"");
    assertThat(shell("systemd-analyze verify \"$1\"", unit.toString())).isEmpty();

    assertThat(machine.run("service", "install", "--print", "--system").refusal())
        .contains("that is root");
    Files.setOwner(
        machine.home(),
        folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("daemon"));
    Machine.write(unit, machine.run("service", "install", "--print", "--system").data() + "\n");
    assertThat(Machine.read(unit)).contains("User=daemon");
    assertThat(shell("systemd-analyze verify \"$1\"", unit.toString())).isEmpty();

    assertThat(machine.run("service", "install", "--print", "--tunnel", "t1").data())
        .contains("\"tunnel\" \"t1\"");
    assertThat(xmlText("launchd")).contains(machine.home().toString());
    assertThat(xmlText("windows")).contains("-EncodedCommand");
    assertThat(machine.run("service", "uninstall", "--print").data())
        .startsWith("systemctl --user disable --now fleetbridge-");
  }

  @Test
  void each_home_has_a_service_of_its_own() throws IOException {
    Path systemctl = folder.resolve("bin/systemctl");
    Machine.write(systemctl, "#!/bin/sh\necho \"$*\" >>\"$0.log\"\n");
    Files.setPosixFilePermissions(systemctl, PosixFilePermissions.fromString("rwx------"));
    Path units = folder.resolve(".config/systemd/user");
    List<String> user = asUser("PATH=" + systemctl.getParent() + ":/usr/bin:/bin");
    Machine.write(folder.resolve(".fleetbridge/device.yaml"), "");
    Machine.write(folder.resolve("second/home/device.yaml"), "");
    try (var usual =
            new Machine(
                folder.resolve("first"),
                Stream.concat(user.stream(), Stream.of("FLEETBRIDGE_HOME=")).toList());
        var second = new Machine(folder.resolve("second"), user)) {
      usual.run("service", "install").data();
      second.run("service", "install").data();
      assertThat(units.toFile().list()).hasSize(2);
      second.run("service", "uninstall").data();
    }

    assertThat(units.toFile().list()).containsExactly("fleetbridge.service");
    assertThat(units.resolve("fleetbridge.service")).content().contains(folder + "/.fleetbridge");
    assertThat(folder.resolve("bin/systemctl.log"))
        .content()
        .contains("enable fleetbridge.service", "disable --now fleetbridge-")
        .doesNotContain("--now fleetbridge.service");
  }

  @Test
  void install_cli_makes_the_bare_name_work_and_replaces_only_its_own_link() throws IOException {
    Path link = folder.resolve(".local/bin/fleetbridge");
    try (var user =
        new Machine(
            folder.resolve("user"), asUser("PATH=" + link.getParent() + ":/usr/bin:/bin"))) {
      assertThat(user.run("connect", "claude-code").data())
          .contains("$(" + Machine.LAUNCHER + " token create");
      Machine.write(link, "mine");
      assertThat(user.run("install-cli").refusal()).contains("was left alone");
      assertThat(link).hasContent("mine");

      Files.delete(link);
      Files.createSymbolicLink(link, folder.resolve("removed/bin/fleetbridge"));
      assertThat(user.run("install-cli").err()).contains("Installed as").doesNotContain("PATH");
      assertThat(user.run("connect", "claude-code").data()).contains("$(fleetbridge token create");
    }
    assertThat(shell("\"$1\" help stop", link.toString())).contains("Usage: fleetbridge stop");
    assertThat(machine.run("install-cli", "bin").err()).contains("export PATH=");
  }

  @Test
  void a_config_that_could_not_start_does_not_pass_the_check() {
    assertThat(machine.run("config", "set", "serve.host", "0.0.0.0").err())
        .contains("cannot start with it yet");
    assertThat(machine.run("config", "check").refusal()).contains("needs TLS");
    machine.run("config", "set", "serve.behind_proxy", "true").data();
    assertThat(machine.run("config", "check").data()).contains("gateway.yaml is valid");
  }

  @Test
  void setup_promises_no_sandbox_where_it_is_off() {
    Machine.write(machine.home().resolve("device.yaml"), "commands: {sandbox: off}");
    Machine.Running setup = machine.start("setup");
    Stream.of("n", "", "n", "", "", "n").forEach(setup::type);

    assertThat(setup.awaitExit().err()).contains("run commands, with no sandbox", "Saved in");
  }

  private List<String> asUser(String path) {
    return List.of("env", "HOME=" + folder, "XDG_CONFIG_HOME=", path);
  }

  @Test
  void a_snippet_starts_a_server_that_answers_and_holds_no_token() throws Exception {
    JsonNode server = machine.run("connect", "claude-desktop").json().at("/mcpServers/fleetbridge");
    assertThat(shell("\"$1\" --version", server.get("command").asText()))
        .startsWith("fleetbridge ");
    assertThat(server.at("/env/FLEETBRIDGE_HOME").asText()).isEqualTo(machine.home().toString());

    assertThat(
            shell(
                "printf %s \"$1\" | python3 -c 'import sys, tomllib; print(tomllib.loads(sys.stdin.read())[\"mcp_servers\"][\"fleetbridge\"][\"env\"][\"FLEETBRIDGE_HOME\"])'",
                machine.run("connect", "codex", "--stdio").data()))
        .isEqualTo(machine.home().toString());
    assertThat(
            machine
                .run("connect", "vscode")
                .json()
                .at("/servers/fleetbridge/headers/Authorization")
                .asText())
        .isEqualTo("Bearer ${input:fleetbridge-token}");
    Machine.write(
        machine.home().resolve("gateway.yaml"), "serve: {public_url: 'https://fleet.example'}");
    assertThat(machine.run("connect", "claude-code", "--remote").data())
        .endsWith(
            "https://fleet.example/mcp --header \"Authorization: Bearer $FLEETBRIDGE_TOKEN\"");
    assertThat(machine.run("connect", "cusor").refusal()).contains("Did you mean 'cursor'?");
  }

  @Test
  void bash_completes_commands_and_flags() throws Exception {
    Path script = folder.resolve("completion");
    Machine.write(script, machine.run("completion").data());
    String complete =
        "source \"$1\"; shift; COMP_WORDS=(fleetbridge \"$@\"); COMP_CWORD=$#; COMP_LINE=\"fleetbridge $*\"; _complete_fleetbridge 2>/dev/null; echo \"${COMPREPLY[*]}\"";

    assertThat(shell(complete, script.toString(), "doc")).isEqualTo("doctor");
    assertThat(shell(complete, script.toString(), "up", "--wr")).isEqualTo("--write");
  }

  private String xmlText(String manager) throws Exception {
    byte[] definition =
        machine.run("service", "install", "--print", "--manager", manager).data().getBytes(UTF_8);
    return DocumentBuilderFactory.newInstance()
        .newDocumentBuilder()
        .parse(new ByteArrayInputStream(definition))
        .getDocumentElement()
        .getTextContent();
  }

  private static String shell(String script, String... arguments) {
    return Programs.run(List.of("bash", "-c", script, "bash"), arguments);
  }
}
