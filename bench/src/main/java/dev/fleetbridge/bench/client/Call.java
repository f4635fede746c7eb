package dev.fleetbridge.bench.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;

/** One tool call and the check of its reply. Its JSON is written once, however often it is sent. */
public final class Call {
  private final String tool;
  private final ObjectNode arguments;
  private final String json;
  private final Check check;

  /** Arguments are names and values in turn. */
  public Call(String tool, Check check, Object... arguments) {
    this(tool, check, object(arguments));
  }

  private Call(String tool, Check check, ObjectNode arguments) {
    this.tool = tool;
    this.check = check;
    this.arguments = arguments;
    json = "\"name\":\"" + tool + "\",\"arguments\":" + arguments;
  }

  private static ObjectNode object(Object... pairs) {
    ObjectNode object = Reply.JSON.createObjectNode();
    for (int i = 0; i < pairs.length; i += 2) {
      Object value = pairs[i + 1];
      object.set(
          (String) pairs[i],
          Reply.JSON.valueToTree(value instanceof Path ? value.toString() : value));
    }
    return object;
  }

  /** The same call, for one of Fleetbridge's devices. */
  public Call on(String device) {
    return with("device", device);
  }

  public Call with(String argument, String value) {
    return new Call(tool, check, arguments.deepCopy().put(argument, value));
  }

  public String tool() {
    return tool;
  }

  public Check check() {
    return check;
  }

  /** The arguments as `fleetbridge call` takes them. */
  public List<String> pairs() {
    return arguments
        .propertyStream()
        .map(pair -> pair.getKey() + "=" + word(pair.getValue()))
        .toList();
  }

  private static String word(JsonNode value) {
    return value.isTextual() ? value.textValue() : value.toString();
  }

  /** The body of a REST call, which asks for the text that an MCP client is shown. */
  String restRequest() {
    return "{\"tool\":\"" + tool + "\",\"format\":\"text\",\"arguments\":" + arguments + "}";
  }

  /** The JSON-RPC request. */
  String request(long id, Era era) {
    return request(id, era.meta());
  }

  /** The same, with these members added to its parameters. */
  String request(long id, String members) {
    return "{\"jsonrpc\":\"2.0\",\"id\":"
        + id
        + ",\"method\":\"tools/call\",\"params\":{"
        + json
        + members
        + "}}";
  }
}
