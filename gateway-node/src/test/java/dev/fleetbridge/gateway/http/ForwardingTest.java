package dev.fleetbridge.gateway.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.pekko.http.javadsl.model.HttpRequest;
import org.apache.pekko.http.javadsl.model.headers.RawHeader;
import org.junit.jupiter.api.Test;

class ForwardingTest {
  private final Forwarding forwarding = new Forwarding(List.of("127.0.0.1", "192.0.2.1"));

  @Test
  void only_what_a_trusted_proxy_added_is_believed() {
    assertThat(clientOf("127.0.0.1", "198.51.100.9, 203.0.113.7, 192.0.2.1"))
        .isEqualTo("203.0.113.7");
    assertThat(clientOf("203.0.113.7", "198.51.100.9")).isEqualTo("203.0.113.7");
    assertThat(clientOf("127.0.0.1", "198.51.100.9, <b>")).isEqualTo("127.0.0.1");
  }

  private String clientOf(String peer, String header) {
    return forwarding.clientOf(
        HttpRequest.create().addHeader(RawHeader.create("X-Forwarded-For", header)), peer);
  }
}
