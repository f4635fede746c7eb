package dev.fleetbridge.gateway.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.http.WebResponses;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Schemas;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.ToolSpec;
import dev.fleetbridge.runtime.Version;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.pekko.http.javadsl.model.HttpResponse;
import org.jspecify.annotations.Nullable;

/** The OpenAPI 3.1 description of the endpoint, made from the tools' own declarations. */
public final class OpenApi {
  private static final String SCHEMAS = "#/components/schemas/";

  /** Made once, since anyone may ask for it. */
  static final HttpResponse RESPONSE = WebResponses.json(document());

  private OpenApi() {}

  /** The reply to a call that worked. */
  public record Success(
      @Doc("The call's id in the audit logs.") String requestId,
      @Doc("The tool's result, unless the format is text.") @Nullable ObjectNode result,
      @Doc("The result, if the format is text.") @Nullable String text,
      @Nullable List<Image> images) {}

  /** A picture in a result. */
  public record Image(String mimeType, @Doc("Base64.") String data) {}

  private static ObjectNode document() {
    ObjectNode document = Json.object().put("openapi", "3.1.0");
    document.putObject("info").put("title", "Fleetbridge").put("version", Version.CURRENT);
    document.putObject("paths").putObject(RestSite.TOOL_PATH).set("post", operation());
    ObjectNode components = document.putObject("components");
    components
        .withObject("/securitySchemes/signature")
        .put("type", "apiKey")
        .put("in", "header")
        .put("name", Signature.SIGNATURE)
        .put(
            "description",
            "The hex HMAC-SHA256, under your key, of five lines joined by \\n: the method, the path, the timestamp, the nonce, and the hex SHA-256 of the body.");
    ObjectNode schemas = components.putObject("schemas");
    ToolCatalog.all().forEach(tool -> schemas.set(tool.name(), requestOf(tool)));
    schemas.set("OtherTool", otherTool());
    schemas.set("Success", Schemas.of(Shapes.of(Success.class)));
    schemas.set("Failure", failure());
    return document;
  }

  private static ObjectNode operation() {
    ObjectNode operation =
        Json.object().put("operationId", "callTool").put("summary", "Call a tool.");
    operation.putArray("security").addObject().putArray("signature");
    operation
        .putArray("parameters")
        .add(header(Signature.TIMESTAMP, "Unix seconds or milliseconds.", Signature.TIMESTAMP_FORM))
        .add(header(Signature.NONCE, "New for every request.", Signature.NONCE_FORM));
    ArrayNode bodies =
        jsonSchemaOf(operation.putObject("requestBody").put("required", true)).putArray("oneOf");
    Stream.concat(names(), Stream.of("OtherTool"))
        .forEach(name -> bodies.addObject().put("$ref", SCHEMAS + name));
    ObjectNode responses = operation.putObject("responses");
    jsonSchemaOf(responses.putObject("200").put("description", "The tool's result."))
        .put("$ref", SCHEMAS + "Success");
    jsonSchemaOf(responses.putObject("default").put("description", "Why it failed."))
        .put("$ref", SCHEMAS + "Failure");
    return operation;
  }

  private static ObjectNode jsonSchemaOf(ObjectNode message) {
    return message.putObject("content").putObject("application/json").putObject("schema");
  }

  private static ObjectNode header(String name, String description, Pattern form) {
    ObjectNode header = Json.object().put("name", name).put("in", "header").put("required", true);
    header.putObject("schema").put("type", "string").put("pattern", "^" + form + "$");
    return header.put("description", description);
  }

  private static ObjectNode requestOf(ToolSpec tool) {
    ObjectNode request =
        Schemas.of(Shapes.of(ToolRequest.class))
            .put("description", tool.summary() + " It needs the scope " + tool.scope() + ".");
    JsonNode arguments = tool.listing(true).get("inputSchema");
    request.withObject("/properties/tool").put("const", tool.name());
    request.withObjectProperty("properties").set("arguments", arguments);
    if (arguments.has("required")) {
      request.withArrayProperty("required").add("arguments");
    }
    return request;
  }

  private static ObjectNode otherTool() {
    ObjectNode request =
        Schemas.of(Shapes.of(ToolRequest.class))
            .put("description", "A tool of an MCP server that a device hosts.");
    request.withObject("/properties/tool/not").set("enum", Json.tree(names().toList()));
    return request;
  }

  private static ObjectNode failure() {
    ObjectNode problem = Schemas.of(Shapes.of(Problem.class));
    // Codes keep their case, unlike other constants.
    problem
        .withObject("/properties/code")
        .set("enum", Json.tree(Stream.of(ErrorCode.values()).map(Enum::name).toList()));
    ObjectNode failure = Json.object().put("type", "object");
    failure.withObject("/properties/request_id").put("type", "string");
    failure.withObjectProperty("properties").set("error", problem);
    failure.putArray("required").add("error");
    return failure;
  }

  private static Stream<String> names() {
    return ToolCatalog.all().stream().map(ToolSpec::name);
  }
}
