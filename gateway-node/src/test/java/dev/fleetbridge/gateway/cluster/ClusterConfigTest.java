package dev.fleetbridge.gateway.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetbridge.gateway.GatewayConfig;
import dev.fleetbridge.gateway.store.PostgresUrl;
import dev.fleetbridge.runtime.config.ConfigFiles;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterConfigTest {
  @TempDir Path folder;

  @Test
  void a_cluster_needs_postgresql() throws IOException {
    assertThatThrownBy(() -> load("cluster: {name: gw2}"))
        .hasMessageContainingAll("cannot share SQLite", "cluster init");
    assertThat(load("cluster: {name: gw2, database: 'postgresql://fleet@db/fleet'}").hostedDevice())
        .isEqualTo("gw2");
  }

  @Test
  void a_member_that_lost_its_cluster_section_does_not_start_on_an_empty_sqlite() throws Exception {
    var home = new Home(folder);
    ClusterKeys.create().save(home);

    assertThatThrownBy(() -> load("").openStore(home)).hasMessageContaining("belongs to a cluster");
    assertThat(home.database()).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "postgresql://fleet:hunter2@db/fleet",
        "postgresql://fleet@db/fleet?password=hunter2",
        "postgresql://fleet:a/hunter2@db/fleet"
      })
  void a_password_in_the_url_is_refused_and_not_repeated(String url) {
    assertThatThrownBy(() -> load("cluster: {name: gw2, database: '" + url + "'}"))
        .hasMessageContaining(PostgresUrl.PASSWORD_VARIABLE)
        .hasMessageNotContaining("hunter2");
  }

  private GatewayConfig load(String yaml) throws IOException {
    return ConfigFiles.load(
        Files.writeString(folder.resolve("gateway.yaml"), yaml), GatewayConfig.class);
  }
}
