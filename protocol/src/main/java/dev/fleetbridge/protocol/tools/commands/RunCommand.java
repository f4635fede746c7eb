package dev.fleetbridge.protocol.tools.commands;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "run_command",
    summary = "Run a command and wait for it. One that outlasts the call goes on as a session.",
    scope = Scope.EXECUTE,
    effect = Effect.RUNS_PROGRAMS)
public record RunCommand(
    @Role(Role.Kind.COMMAND) String command,
    @Role(Role.Kind.PATH) @Nullable String cwd,
    @Range(min = 1) @Nullable Integer timeoutSeconds,
    @Default("false") boolean pty,
    @Default("false") boolean network,
    @Doc("May write git config, hooks and the like.") @Default("false") boolean changeProtected)
    implements CommandTool, Launching {

  /**
   * How it ended, or that it is still running.
   *
   * @param droppedBytes what was left out between the head and the tail of its output
   * @param nextCursor where read_process_output goes on
   */
  public record Result(
      String command,
      String cwd,
      String sessionId,
      boolean running,
      @Nullable Integer exitCode,
      boolean timedOut,
      int timeoutSeconds,
      long elapsedMs,
      String stdout,
      String stderr,
      boolean stdoutTruncated,
      boolean stderrTruncated,
      long droppedBytes,
      long nextCursor,
      List<String> notes)
      implements ToolResult {

    @Override
    public String render() {
      var text = new StringBuilder(facts());
      notes.forEach(note -> text.append("\n[").append(note).append(']'));
      if (!stdout.isEmpty()) {
        text.append('\n').append(stdout);
      }
      if (!stderr.isEmpty()) {
        text.append(stdout.endsWith("\n") ? "" : "\n").append("[stderr]\n").append(stderr);
      }
      return text.toString();
    }

    @Override
    public ToolResult comparable() {
      return running || droppedBytes > 0
          ? this
          : new Result(
              command,
              "",
              "",
              false,
              exitCode,
              timedOut,
              timeoutSeconds,
              0,
              stdout,
              stderr,
              false,
              false,
              0,
              nextCursor,
              notes);
    }

    private String facts() {
      if (running) {
        return "still running after %d ms; go on with read_process_output session_id=%s cursor=%d"
            .formatted(elapsedMs, sessionId, nextCursor);
      }
      String ending =
          timedOut
              ? "timed out after " + timeoutSeconds + " s and was ended"
              : "exit " + exitCode + (elapsedMs > 0 ? " in " + elapsedMs + " ms" : "");
      return droppedBytes == 0
          ? ending
          : ending
              + "; %d bytes left out, see read_process_output session_id=%s cursor=0"
                  .formatted(droppedBytes, sessionId);
    }
  }
}
