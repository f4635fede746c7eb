package dev.fleetbridge.gateway.workspaces;

import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.tools.ToolCall;
import dev.fleetbridge.protocol.tools.memory.MemoryCommit;
import dev.fleetbridge.protocol.tools.memory.MemoryContext;
import dev.fleetbridge.protocol.tools.memory.MemoryItem;
import dev.fleetbridge.protocol.tools.memory.MemoryRemember;
import dev.fleetbridge.protocol.tools.policy.RuntimeMetrics;
import dev.fleetbridge.protocol.tools.repo.GitStatus;
import dev.fleetbridge.protocol.tools.repo.ProjectProfile;
import dev.fleetbridge.protocol.tools.repo.RepoMap;
import dev.fleetbridge.protocol.tools.repo.ReviewDiff;
import dev.fleetbridge.protocol.tools.workflow.Lines;
import dev.fleetbridge.protocol.tools.workflow.Resume;
import dev.fleetbridge.protocol.tools.workflow.SessionReport;
import dev.fleetbridge.protocol.tools.workspace.Digest;
import dev.fleetbridge.protocol.tools.workspace.WorkspaceInfo;
import dev.fleetbridge.protocol.tools.workspace.WorkspaceSnapshot;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The tools whose answer is made of other tools' answers. */
record Overviews(Errands errands) {
  private static final int RECENT_COMMITS = 3;
  private static final int MEMORIES = 5;
  private static final int MEMORY_TOKENS = 800;
  private static final int PART_CHARS = 1900;

  CompletableFuture<Digest> snapshot(WorkspaceSnapshot call) {
    return digest(
        new WorkspaceInfo(),
        new ProjectProfile(call.path()),
        new RepoMap(call.path(), call.depth(), call.tokenBudget()),
        status(call.path()),
        new Resume(),
        new MemoryContext(call.query(), call.path(), MEMORIES, MEMORY_TOKENS));
  }

  CompletableFuture<Digest> report(SessionReport call) {
    return digest(
        status(call.path()), review(call.path()), new Resume(), new RuntimeMetrics(true, 0));
  }

  /** What memory_commit remembers. A part that could not be had is named, with the reason. */
  CompletableFuture<MemoryRemember> handOver(MemoryCommit call) {
    var parts = Stream.<ToolCall>builder();
    if (call.includeTask()) {
      parts.add(new Resume());
    }
    if (call.includeGit()) {
      parts.add(status(call.path()));
    }
    if (call.includeReview()) {
      parts.add(review(call.path()));
    }
    return errands
        .texts(parts.build())
        .thenApply(
            found -> {
              String content = call.summary() + Lines.labelled("next", call.nextSteps());
              int room =
                  Math.min(
                      PART_CHARS, (MemoryItem.MAX_CHARS - content.length()) / (found.size() + 1));
              for (Digest.Part part : found) {
                content +=
                    "\n"
                        + Wording.cut(
                            part.tool()
                                + ": "
                                + (part.ok()
                                    ? part.text()
                                    : "left out, " + part.text().lines().findFirst().orElse("")),
                            room);
              }
              return new MemoryRemember(
                  content.strip(),
                  MemoryItem.Kind.TASK,
                  call.concepts(),
                  call.files(),
                  null,
                  call.path());
            });
  }

  static GitStatus status(String path) {
    return new GitStatus(path, null, RECENT_COMMITS);
  }

  private static ReviewDiff review(String path) {
    return new ReviewDiff(path, null, false, null, null);
  }

  private CompletableFuture<Digest> digest(ToolCall... calls) {
    return errands
        .texts(Stream.of(calls))
        .thenApply(parts -> new Digest(errands.caller().seated().workspace().id(), parts));
  }
}
