package dev.fleetbridge.device.calls;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.protocol.tools.search.ListSearches;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HealthCheckTest {
  private final List<Job> held = new ArrayList<>();

  @Test
  void a_worker_that_stops_answering_is_reported_until_it_answers_again() {
    var capabilities = new Capabilities();
    capabilities.serve(
        Shapes.read(DevicePolicy.class, Json.object()),
        List.of(
            new Capability<ListSearches>() {
              @Override
              public Class<ListSearches> tools() {
                return ListSearches.class;
              }

              @Override
              public boolean offers(Class<? extends ListSearches> tool) {
                return true;
              }

              @Override
              public void submit(ListSearches call, Job job) {
                held.add(job);
              }
            }));
    var health = new HealthCheck(capabilities, Duration.ZERO);
    assertThat(health.next()).isEmpty();

    assertThat(health.next()).isEqualTo("its workers do not answer list_searches");
    assertThat(held).hasSize(1);

    held.getFirst().answer(() -> "none");
    assertThat(health.next()).isEmpty();
  }
}
