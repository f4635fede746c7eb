package dev.fleetbridge.device.upstream;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The folders that a server may be told of as MCP roots. A client's roots only narrow them. Its
 * methods look at the disk.
 */
record ServerRoots(Recipe recipe, List<Path> deviceRoots) {
  private static final int MAX_CLIENT_ROOTS = 256;

  /** The answer to roots/list where no client is asked. */
  ObjectNode all() {
    return listOf(ours().stream());
  }

  /** A client's answer as the server gets it. Only an answer that holds roots changes. */
  JsonNode narrowed(JsonNode answer) {
    if (!answer.has("roots")) {
      return answer;
    }
    List<Path> ours = ours();
    return listOf(
        answer
            .path("roots")
            .valueStream()
            .limit(MAX_CLIENT_ROOTS)
            .flatMap(root -> folderOf(root.path("uri").asText()).stream())
            .flatMap(
                theirs ->
                    ours.stream()
                        .filter(own -> theirs.startsWith(own) || own.startsWith(theirs))
                        .map(own -> theirs.startsWith(own) ? theirs : own)));
  }

  /** Servers put roots in place of the folders on their command line, so those must bound them. */
  private List<Path> ours() {
    List<String> configured = recipe.policy().roots();
    if (configured != null) {
      return configured.stream().flatMap(root -> recipe.realPath(root).stream()).toList();
    }
    List<Path> named = recipe.namedPaths().filter(Files::isDirectory).toList();
    return named.isEmpty() ? deviceRoots : named;
  }

  private static Optional<Path> folderOf(String uri) {
    try {
      return uri.startsWith("file:")
          ? Optional.of(Path.of(URI.create(uri.replace(" ", "%20"))).toRealPath())
          : Optional.empty();
    } catch (IOException | IllegalArgumentException notOnThisDevice) {
      return Optional.empty();
    }
  }

  private static ObjectNode listOf(Stream<Path> folders) {
    ObjectNode result = Json.object();
    ArrayNode roots = result.putArray("roots");
    folders
        .distinct()
        .forEach(
            folder ->
                roots
                    .addObject()
                    .put("uri", folder.toUri().toString().replaceFirst("(?<!/)/$", ""))
                    .put("name", String.valueOf(requireNonNullElse(folder.getFileName(), folder))));
    return result;
  }
}
