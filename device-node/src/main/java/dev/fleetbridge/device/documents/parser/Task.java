package dev.fleetbridge.device.documents.parser;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.fleetbridge.policy.documents.DocumentPolicy;
import dev.fleetbridge.protocol.tools.documents.DocumentTool;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a parser is asked to do. The bytes of each input follow it on the pipe.
 *
 * @param inputs the paths of those bytes, for replies and for what their names promise
 * @param output null for a read
 */
public record Task(
    @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS) DocumentTool call,
    List<String> inputs,
    @Nullable Output output,
    DocumentPolicy policy) {

  /** Where the device will save what the parser makes. */
  public record Output(String path, boolean created, String changeId) {}

  /** The file that a failure is told about. */
  String subject() {
    return inputs.isEmpty() ? requireNonNull(output).path() : inputs.getFirst();
  }
}
