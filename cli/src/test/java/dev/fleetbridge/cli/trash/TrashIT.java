package dev.fleetbridge.cli.trash;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.policy.files.PathRules;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrashIT {
  @Test
  void the_owner_lists_and_purges_what_a_standalone_server_deleted(@TempDir Path folder) {
    try (var machine = new Machine(folder)) {
      Machine.Running server =
          machine.start("stdio", "--root", machine.root().toString(), "--write");
      server.type(
          """
          {"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"delete_file","arguments":{"path":"notes.txt"}}}""");
      Machine.eventually().until(() -> server.out().contains("trash_id"));

      JsonNode listed = machine.run("trash", "list", "--json").json();
      assertThat(listed.at("/items/0/original_path").asText()).endsWith("notes.txt");
      assertThat(listed.get("changes").asInt()).isEqualTo(1);
      assertThat(machine.run("trash", "purge").refusal()).contains("nothing was purged");
      machine.run("trash", "purge", listed.at("/items/0/trash_id").asText(), "--journal").data();

      assertThat(machine.run("trash", "list").err()).contains("trash: 0", "undone: 0");
      assertThat(machine.root().resolve(PathRules.TRASH).toFile().list())
          .containsExactly(".gitignore");
    }
  }
}
