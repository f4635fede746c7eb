package dev.fleetbridge.cli.peers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.cli.fixtures.Machine;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The SDK's client for the revisions that open with `initialize`. */
final class LegacyClient implements OfficialClient {
  private final Map<Object, Consumer<String>> listeners = new ConcurrentHashMap<>();
  private final McpSyncClient client;
  private final McpSchema.InitializeResult welcome;

  private LegacyClient(McpClientTransport transport) {
    client =
        McpClient.sync(transport)
            .initializationTimeout(Machine.PATIENCE)
            .requestTimeout(Machine.PATIENCE)
            .progressConsumer(step -> listeners.get(step.progressToken()).accept(step.message()))
            .build();
    welcome = client.initialize();
  }

  static OfficialClient overHttp(String url, String token) {
    return new LegacyClient(
        HttpClientStreamableHttpTransport.builder(url)
            .addHttpRequestCustomizer(
                (request, _, _, _, _) -> request.header("Authorization", "Bearer " + token))
            .build());
  }

  static OfficialClient overStdio(ServerParameters server) {
    return new LegacyClient(new StdioClientTransport(server, McpJsonDefaults.getMapper()));
  }

  @Override
  public List<String> revisions() {
    return List.of(welcome.protocolVersion());
  }

  @Override
  public String instructions() {
    return welcome.instructions();
  }

  @Override
  public List<String> toolNames() {
    return client.listTools().tools().stream().map(McpSchema.Tool::name).toList();
  }

  @Override
  public void ping() {
    assertThat(client.ping()).isEqualTo(Map.of());
  }

  @Override
  public Result call(String tool, Map<String, Object> arguments, Consumer<String> progress) {
    String token = "call-" + listeners.size();
    listeners.put(token, progress);
    var result =
        client.callTool(
            McpSchema.CallToolRequest.builder(tool)
                .arguments(arguments)
                .progressToken(token)
                .build());
    return new Result(
        ((McpSchema.TextContent) result.content().getFirst()).text(),
        Boolean.TRUE.equals(result.isError()));
  }

  @Override
  public void close() {
    client.closeGracefully();
  }
}
