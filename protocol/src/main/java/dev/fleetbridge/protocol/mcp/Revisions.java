package dev.fleetbridge.protocol.mcp;

import java.util.List;
import java.util.stream.Stream;

/** The MCP revisions served. A legacy one opens with {@code initialize}; a modern one does not. */
public final class Revisions {
  public static final String MODERN = "2026-07-28";

  /** Newest first. */
  public static final List<String> LEGACY = List.of("2025-11-25", "2025-06-18", "2025-03-26");

  public static final List<String> ALL = Stream.concat(Stream.of(MODERN), LEGACY.stream()).toList();

  public static final String VERSION_KEY = "io.modelcontextprotocol/protocolVersion";
  public static final String CAPABILITIES_KEY = "io.modelcontextprotocol/clientCapabilities";
  public static final String LOG_LEVEL_KEY = "io.modelcontextprotocol/logLevel";
  public static final String CLIENT_INFO_KEY = "io.modelcontextprotocol/clientInfo";
  public static final String SUBSCRIPTION_KEY = "io.modelcontextprotocol/subscriptionId";
  public static final String SERVER_INFO_KEY = "io.modelcontextprotocol/serverInfo";

  private Revisions() {}
}
