package dev.fleetbridge.cli.remote;

import dev.fleetbridge.cli.fixtures.Postgres;
import dev.fleetbridge.gateway.store.PostgresUrl;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;

@Tag("heavy")
class GrantLifeOnPostgresIT extends GrantLifeTest {
  @AutoClose private Postgres database;

  @Override
  Store open(Home home) throws IOException {
    database = new Postgres("127.0.0.1");
    return Store.open(PostgresUrl.parse(database.newDatabase("fleet")), Postgres.PASSWORD);
  }
}
