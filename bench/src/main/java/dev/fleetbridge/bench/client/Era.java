package dev.fleetbridge.bench.client;

/** The two generations of MCP: one opens with a handshake, the other describes every request. */
public enum Era {
  LEGACY("2025-11-25", ""),
  MODERN(
      "2026-07-28",
      ",\"_meta\":{\"io.modelcontextprotocol/protocolVersion\":\"2026-07-28\","
          + "\"io.modelcontextprotocol/clientCapabilities\":{}}");

  static final String INITIALIZE =
      "{\"jsonrpc\":\"2.0\",\"id\":0,\"method\":\"initialize\",\"params\":{"
          + "\"protocolVersion\":\"2025-11-25\",\"capabilities\":{},"
          + "\"clientInfo\":{\"name\":\"bench\",\"version\":\"1\"}}}";
  static final String INITIALIZED =
      "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}";

  private final String revision;
  private final String meta;

  Era(String revision, String meta) {
    this.revision = revision;
    this.meta = meta;
  }

  String revision() {
    return revision;
  }

  String meta() {
    return meta;
  }
}
