package dev.fleetbridge.cli.peers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.cli.fixtures.Machine;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.client.McpClient;
import io.modelcontextprotocol.modern.client.McpSyncClient;
import io.modelcontextprotocol.modern.client.transport.HttpClientMcpTransport;
import io.modelcontextprotocol.modern.client.transport.McpClientTransport;
import io.modelcontextprotocol.modern.client.transport.McpHttpRequestCustomizer;
import io.modelcontextprotocol.modern.client.transport.StdioMcpClientTransport;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The SDK's client for revision 2026-07-28. It speaks no other. */
final class ModernClient implements OfficialClient {
  private final McpClientTransport transport;
  private final McpSyncClient client;

  private ModernClient(McpClientTransport transport) {
    this.transport = transport;
    client = McpClient.sync(transport).roundTimeout(Machine.PATIENCE).build();
  }

  static OfficialClient overHttp(String url, String token) {
    return new ModernClient(
        HttpClientMcpTransport.builder(url + "/mcp")
            .requestCustomizer(
                McpHttpRequestCustomizer.fromSync(
                    (_, headers, _) -> headers.set("Authorization", "Bearer " + token)))
            .build());
  }

  static OfficialClient overStdio(ServerParameters server) {
    return new ModernClient(StdioMcpClientTransport.builder(server).start());
  }

  @Override
  public List<String> revisions() {
    return client.discover().supportedVersions();
  }

  @Override
  public String instructions() {
    return client.discover().instructions();
  }

  @Override
  public List<String> toolNames() {
    return client.listTools().list().tools().stream().map(McpSchema.Tool::name).toList();
  }

  @Override
  public void ping() {
    assertThat(client.discover().capabilities().tools()).isNotNull();
  }

  @Override
  public Result call(String tool, Map<String, Object> arguments, Consumer<String> progress) {
    var result =
        client
            .tool(tool)
            .arguments(arguments)
            .progress(step -> progress.accept(step.message()))
            .call();
    return new Result(
        ((McpSchema.TextContent) result.content().getFirst()).text(),
        Boolean.TRUE.equals(result.isError()));
  }

  @Override
  public void close() {
    if (transport instanceof StdioMcpClientTransport stdio) {
      stdio.close();
    }
  }
}
