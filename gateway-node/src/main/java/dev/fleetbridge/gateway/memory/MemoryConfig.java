package dev.fleetbridge.gateway.memory;

import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import java.net.URI;

/** The {@code memory} section of gateway.yaml. */
public record MemoryConfig(
    @Doc("embedded keeps memories in the gateway's database.") @Default("embedded")
        Provider provider,
    @Doc("What calls in a workspace leave in memory by themselves.") @Default("selected")
        Mode capture,
    @Doc("Where agentmemory listens. Off loopback it needs https.")
        @Default("http://127.0.0.1:3111")
        String endpoint,
    @Doc("The environment variable, or else the stored secret, that holds agentmemory's secret.")
        @Default("FLEETBRIDGE_MEMORY_SECRET")
        String secretEnv,
    @Doc("How long one request to agentmemory may take.")
        @Default("3000")
        @Range(min = 100, max = 10_000)
        int timeoutMillis) {
  public MemoryConfig {
    URI url = URI.create(endpoint);
    boolean safe =
        url.getHost() != null
            && url.getRawUserInfo() == null
            && url.getRawQuery() == null
            && url.getRawFragment() == null
            && ("https".equals(url.getScheme())
                || ("http".equals(url.getScheme())
                    && url.getHost().matches("localhost|127(\\.\\d+){3}|\\[::1]")));
    if (!safe) {
      throw new IllegalArgumentException(
          "endpoint must be an https:// address, or an http:// one on loopback, with no password or query.");
    }
  }

  /** Who keeps the memories. */
  public enum Provider {
    EMBEDDED,
    AGENTMEMORY
  }

  /** Selected records changes and checks in some detail. Metadata records every call, with none. */
  public enum Mode {
    OFF,
    SELECTED,
    METADATA
  }
}
