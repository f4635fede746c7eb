package dev.fleetbridge.gateway.memory;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.gateway.calls.Action;
import dev.fleetbridge.gateway.calls.Caller;
import dev.fleetbridge.policy.commands.Credentials;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.ToolCall;
import dev.fleetbridge.protocol.tools.commands.RunCommand;
import dev.fleetbridge.protocol.tools.files.ApplyPatch;
import dev.fleetbridge.protocol.tools.memory.MemoryTool;
import dev.fleetbridge.protocol.tools.repo.Git;
import dev.fleetbridge.protocol.tools.repo.ReviewDiff;
import dev.fleetbridge.protocol.tools.workflow.Checkpoint;
import dev.fleetbridge.protocol.tools.workflow.DecisionLog;
import dev.fleetbridge.protocol.tools.workflow.TaskPlan;
import dev.fleetbridge.protocol.tools.workspace.WorkspaceTool;
import dev.fleetbridge.runtime.audit.AuditedCall;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What capture keeps of one call. It is built from a few named parts, so file content, patches,
 * command lines and output have no way in.
 *
 * @param outcome OK or an error code, and any exit code or verdict
 */
public record Observation(
    String sessionId,
    String folder,
    Instant at,
    String tool,
    boolean failed,
    String outcome,
    String detail,
    List<String> files) {
  private static final int MAX_DETAIL_CHARS = 500;
  private static final int MAX_PATH_CHARS = 200;
  private static final int MAX_FILES = 20;
  private static final int MAX_DIFF_CHARS = 64 * 1024;
  private static final int HEADING_BYTES = 400;
  private static final Pattern DIFF_TARGET =
      Pattern.compile(
          "(?m)^--- [^\\n]*+\\n\\+\\+\\+ (?:b/)?+(?!/dev/null)([^\\t\\r\\n]++)[^\\n]*+\\n@@");
  private static final Pattern RESULT =
      Pattern.compile(
          "\\bexit(?:_code\":| )-?\\d{1,10}|^(?:CLEAN|PASS|WARN|BLOCK)(?=:)|\\d{1,2} (?:failed|timed.out|passed)|(?<=\"verdict\":\")[a-z]{1,10}");

  /** Paths and programs come from the arguments as the audit log holds them. */
  static Optional<Observation> of(
      MemoryConfig.Mode mode,
      Caller caller,
      Action action,
      JsonNode audited,
      Reply reply,
      Instant now) {
    ToolCall call = action.call();
    boolean detailed = mode == MemoryConfig.Mode.SELECTED;
    if (mode == MemoryConfig.Mode.OFF
        || call instanceof MemoryTool
        || call instanceof WorkspaceTool
        || (detailed && !isSelected(action))) {
      return Optional.empty();
    }
    return Optional.of(
        new Observation(
            caller.sessionId(),
            caller.seated().workspace().folder(),
            now,
            action.tool().name(),
            reply.hasFailure(),
            AuditedCall.outcomeOf(reply) + (detailed ? resultIn(action, reply) : ""),
            detailed ? masked(detailOf(call, audited), MAX_DETAIL_CHARS) : "",
            detailed
                ? filesOf(action, audited)
                    .filter(path -> !path.equals("."))
                    .distinct()
                    .limit(MAX_FILES)
                    .map(path -> masked(path, MAX_PATH_CHARS))
                    .filter(path -> !path.isBlank())
                    .toList()
                : List.of()));
  }

  public String text() {
    return tool + (detail.isEmpty() ? "" : " " + detail) + " -> " + outcome;
  }

  private static boolean isSelected(Action action) {
    return switch (action.tool().toolset()) {
      case FILES, REPO -> action.tool().effect().changes() || action.call() instanceof ReviewDiff;
      default ->
          action.call() instanceof RunCommand
              || action.call() instanceof TaskPlan
              || action.call() instanceof DecisionLog
              || action.call() instanceof Checkpoint;
    };
  }

  private static String detailOf(ToolCall call, JsonNode audited) {
    return switch (call) {
      case TaskPlan plan -> plan.goal();
      case DecisionLog(String decision, String why) -> decision + " Why: " + why;
      case Checkpoint checkpoint -> checkpoint.summary();
      case Git git ->
          git.args().stream()
              .limit(1)
              .filter(word -> word.matches("[a-z-]{1,30}"))
              .collect(joining());
      default -> audited.at("/command/program").asText();
    };
  }

  private static String resultIn(Action action, Reply reply) {
    if (action.tool().effect() != Effect.RUNS_PROGRAMS && !(action.call() instanceof ReviewDiff)) {
      return "";
    }
    String heading =
        reply
            .getBody()
            .substring(0, Math.min(HEADING_BYTES, reply.getBody().size()))
            .toStringUtf8()
            .lines()
            .findFirst()
            .orElse("");
    Matcher result = RESULT.matcher(heading);
    return result.find()
        ? ", " + result.group().replace("_code\":", " ").toLowerCase(Locale.ROOT)
        : "";
  }

  private static Stream<String> filesOf(Action action, JsonNode audited) {
    if (action.call() instanceof ApplyPatch patch) {
      return Stream.concat(
          Stream.ofNullable(patch.diff())
              .flatMap(
                  diff ->
                      DIFF_TARGET
                          .matcher(diff)
                          .region(0, Math.min(diff.length(), MAX_DIFF_CHARS))
                          .results())
              .map(found -> found.group(1)),
          Stream.ofNullable(patch.operations())
              .flatMap(List::stream)
              .map(ApplyPatch.Operation::path));
    }
    return action.tool().argumentsWith(Role.Kind.PATH).stream()
        .map(field -> audited.path(field.name()).asText());
  }

  /** It is cut after masking, since half a secret no longer looks like one. */
  private static String masked(String text, int chars) {
    String start =
        Wording.cut(text, 2 * chars)
            .replaceAll("-----BEGIN [A-Z ]{0,40}PRIVATE KEY[\\s\\S]*+", "***")
            .replaceAll("\\s+", " ");
    return Wording.cut(Credentials.mask(List.of(start)), chars);
  }
}
