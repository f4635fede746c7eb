package dev.fleetbridge.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.cli.fixtures.TestCluster;
import dev.fleetbridge.protocol.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("heavy")
class ClusterCopyIT {
  @Test
  void twenty_megabytes_are_copied_with_client_source_and_destination_on_three_gateways(
      @TempDir Path folder) throws IOException {
    try (var cluster = new TestCluster(folder)) {
      cluster.up("--write");
      String token = cluster.token("claude");
      RawMcp client = cluster.gateway(2).client(token);
      Machine.eventually()
          .until(() -> client.call("list_devices").text().startsWith("3 devices, 3 online"));
      byte[] bytes = new byte[20_000_000];
      new Random(1).nextBytes(bytes);
      Files.write(cluster.gateway(1).machine.root().resolve("big.bin"), bytes);

      String reply =
          client
              .call(
                  "copy_file",
                  "source_device",
                  "gw1",
                  "source",
                  "big.bin",
                  "destination_device",
                  "gw3",
                  "destination",
                  "big.bin")
              .text();

      Path arrived = cluster.gateway(3).machine.root().resolve("big.bin");
      assertThat(reply).contains("sha256=" + Sha256.hex(bytes));
      assertThat(Sha256.hex(Files.readAllBytes(arrived))).isEqualTo(Sha256.hex(bytes));
      cluster.gateway(1).client(token).call("undo_change", "device", "gw3").text();
      assertThat(arrived).doesNotExist();
    }
  }
}
