package dev.fleetbridge.cli.cluster;

import static dev.fleetbridge.cli.fixtures.Machine.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.Postgres;
import dev.fleetbridge.cli.fixtures.Programs;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.cli.fixtures.TestFleet;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A fleet's state goes from SQLite to PostgreSQL, into a backup, and into another database. */
@Tag("heavy")
class MovingIT {
  @TempDir Path folder;
  @AutoClose private TestFleet fleet;
  @AutoClose private Postgres postgres;

  @Test
  void nothing_is_lost_on_the_way_and_nothing_is_overwritten_unasked() throws IOException {
    postgres = new Postgres("127.0.0.1");
    fleet = new TestFleet(folder).up("--write");
    Machine owner = fleet.owner();
    fleet.join("laptop");
    RawMcp client = fleet.client(fleet.token("claude", "--devices", "local,laptop"));
    owner.run("label", "local", "role=gateway").data();
    String invite = fleet.invite("late");
    String approval =
        client
            .call("write_file", "path", ".bashrc", "content", "x")
            .refusal()
            .replaceAll("(?s).*Approval id: (\\w+).*", "$1");
    String database = postgres.newDatabase("first");
    String[] init = {
      "cluster",
      "init",
      "gw1",
      "--host",
      "127.0.0.1",
      "--cluster-port",
      "" + TestFleet.freePort(),
      "--database",
      database
    };

    assertThat(withPassword(owner, init).refusal()).startsWith("ALREADY_RUNNING");
    fleet.gateway().stop();
    assertThat(owner.run(init).refusal()).startsWith("STORE_UNAVAILABLE").contains("password");
    withPassword(owner, init).data();
    fleet.up();

    assertServes(client);
    assertThat(owner.run("devices").data()).containsPattern("gw1 +online.*role=gateway");
    owner.run("approve", approval, "--for", "1m").data();
    fleet.joinWith(invite, "late").stop();
    assertThat(withPassword(fleet.machine("other"), init).refusal()).startsWith("NOT_EMPTY");

    String backup = folder.resolve("backup").toString();
    owner.run("backup", backup).data();
    Machine spare = fleet.machine("spare");
    assertThat(spare.run("restore", backup).refusal()).contains("holds a fleet", "--replace");
    assertThat(spare.run("restore", backup, "--replace").refusal()).startsWith("ALREADY_RUNNING");
    fleet.gateway().kill();
    postgres.sql("postgres", "DROP DATABASE first WITH (FORCE)");
    spare.run("restore", backup, "--database", postgres.newDatabase("second")).data();
    spare.run("token", "revoke", "claude").data();
    assertThat(
            spare
                .run(
                    "restore",
                    backup,
                    "--replace",
                    "--database",
                    database.replace("first", "second"))
                .err())
        .contains("What it replaced is in");
    spare.start("up").awaitLog("is up.");

    assertServes(client);
    assertThat(Programs.run("grep", "-rlF", Postgres.PASSWORD, folder.toString()).lines())
        .isNotEmpty()
        .allMatch(file -> file.endsWith("keys/cluster.json"));
  }

  private static Machine.Output withPassword(Machine machine, String... arguments) {
    return machine.start(Postgres.ENVIRONMENT, arguments).awaitExit();
  }

  private static void assertServes(RawMcp client) {
    assertThat(client.call("read_file", "device", "gw1", "path", "notes.txt").text())
        .contains("notes of gateway");
    eventually()
        .until(
            () ->
                client
                    .call("read_file", "device", "laptop", "path", "notes.txt")
                    .anyText()
                    .contains("notes of laptop"));
  }
}
