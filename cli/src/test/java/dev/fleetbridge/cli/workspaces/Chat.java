package dev.fleetbridge.cli.workspaces;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.cli.fixtures.RawMcp;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One chat on /mcp/session, which passes its binding on every call. */
public record Chat(RawMcp client, String binding) {
  public static Chat in(String workspace, RawMcp client) {
    return new Chat(
        client, word("workspace_binding", client.call("workspace_select", "id", workspace).text()));
  }

  public RawMcp.Answer call(String tool, Object... namesAndValues) {
    return client.call(
        tool,
        Stream.concat(Stream.of("workspace_binding", binding), Stream.of(namesAndValues))
            .toArray());
  }

  /** The value that a reply gives as name=value. */
  static String word(String name, String reply) {
    Matcher value = Pattern.compile(name + "=([\\w-]+)").matcher(reply);
    assertThat(value.find()).as(reply).isTrue();
    return value.group(1);
  }
}
