package dev.fleetbridge.protocol.tools.repo;

import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How one or more commands went. Its text leads with what failed. */
public record CheckReport(String cwd, boolean ok, List<Step> steps) implements ToolResult {
  /** How a step ended. */
  public enum Status {
    FAILED,
    TIMED_OUT,
    PASSED,
    SKIPPED;

    public boolean isFailure() {
      return this == FAILED || this == TIMED_OUT;
    }
  }

  /**
   * One command.
   *
   * @param failures the parts of its output that say what failed
   * @param output its output, or the end of it
   * @param sessionId where read_process_output has the rest, if some was left out
   */
  public record Step(
      String name,
      @Nullable String command,
      Status status,
      @Nullable Integer exitCode,
      long elapsedMs,
      List<String> notes,
      List<String> failures,
      String output,
      @Nullable String sessionId) {
    private static final int COMMAND_CHARS = 400;

    public static Step skipped(String name, @Nullable String command, List<String> why) {
      return new Step(name, command, Status.SKIPPED, null, 0, why, List.of(), "", null);
    }

    String render() {
      var text = new StringBuilder(status + " " + name);
      if (exitCode != null) {
        text.append(" (exit ")
            .append(exitCode)
            .append(elapsedMs > 0 ? ", " + elapsedMs + " ms)" : ")");
      }
      if (command != null) {
        text.append(": ").append(Wording.cut(command, COMMAND_CHARS));
      }
      failures.forEach(failure -> text.append('\n').append(failure));
      notes.forEach(note -> text.append("\n[").append(note).append(']'));
      if (sessionId != null) {
        text.append("\n[end of the output; all of it: read_process_output session_id=")
            .append(sessionId)
            .append(" cursor=0]");
      } else if (!failures.isEmpty()) {
        text.append("\n[output]");
      }
      return output.isEmpty() ? text.toString() : text.append('\n').append(output).toString();
    }

    private Step timeless() {
      return new Step(name, command, status, exitCode, 0, notes, failures, output, sessionId);
    }
  }

  /** It is ok if something ran and nothing failed. */
  public static CheckReport of(String cwd, List<Step> steps) {
    return new CheckReport(
        cwd,
        steps.stream().noneMatch(step -> step.status().isFailure())
            && steps.stream().anyMatch(step -> step.status() == Status.PASSED),
        steps);
  }

  @Override
  public String render() {
    Stream<String> each =
        steps.stream().sorted(Comparator.comparing(Step::status)).map(Step::render);
    return Stream.concat(steps.size() == 1 ? Stream.empty() : Stream.of(tally()), each)
        .collect(Collectors.joining("\n"));
  }

  @Override
  public ToolResult comparable() {
    return new CheckReport("", ok, steps.stream().map(Step::timeless).toList());
  }

  private String tally() {
    return steps.stream()
        .collect(Collectors.groupingBy(Step::status, TreeMap::new, Collectors.counting()))
        .entrySet()
        .stream()
        .map(each -> each.getValue() + " " + Names.of(each.getKey()))
        .collect(Collectors.joining(", "));
  }
}
