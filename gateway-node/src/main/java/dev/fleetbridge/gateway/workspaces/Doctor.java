package dev.fleetbridge.gateway.workspaces;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.gateway.calls.Futures;
import dev.fleetbridge.gateway.store.Workspace;
import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.protocol.tools.ToolCall;
import dev.fleetbridge.protocol.tools.memory.MemoryStatus;
import dev.fleetbridge.protocol.tools.repo.ProjectProfile;
import dev.fleetbridge.protocol.tools.workspace.WorkspaceDoctor;
import dev.fleetbridge.protocol.tools.workspace.WorkspaceDoctor.Check;
import dev.fleetbridge.protocol.tools.workspace.WorkspaceInfo;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Serves workspace_doctor. */
record Doctor(Errands errands) {
  CompletableFuture<WorkspaceDoctor.Result> examine(WorkspaceDoctor call) {
    Workspace workspace = errands.caller().seated().workspace();
    return Futures.allOf(
            List.of(
                checks(
                    "device",
                    new WorkspaceInfo(),
                    info -> ofDevice(Shapes.read(WorkspaceInfo.Result.class, info), workspace)),
                checks("git", Overviews.status(call.path()), Doctor::ofGit),
                checks("tests", new ProjectProfile(call.path()), Doctor::ofTests),
                checks("memory", new MemoryStatus(call.path()), Doctor::ofMemory)))
        .thenApply(
            found -> {
              List<Check> checks = found.stream().flatMap(List::stream).toList();
              return new WorkspaceDoctor.Result(
                  workspace.id(),
                  (int) (100 * checks.stream().filter(Check::ok).count() / checks.size()),
                  checks);
            });
  }

  private CompletableFuture<List<Check>> checks(
      String name, ToolCall call, Function<JsonNode, List<Check>> judge) {
    return errands
        .json(call)
        .thenApply(
            part ->
                part.ok()
                    ? judge.apply(Json.parse(part.text()))
                    : List.of(new Check(name, false, part.text().replace('\n', ' '))));
  }

  private static List<Check> ofDevice(WorkspaceInfo.Result info, Workspace workspace) {
    boolean mayChange = !info.profile().equals(Names.of(Profile.STRICT));
    return List.of(
        new Check("device", true, info.device() + " answers, under the profile " + info.profile()),
        check(
            "folders",
            info.roots().size() >= workspace.folders().size(),
            "all are in reach",
            "an extra root is missing, or outside what the device shares"),
        check(
            "writing",
            mayChange && info.roots().getFirst().writable(),
            "files can be changed",
            "the folder is read-only: it needs filesystem.writable_roots, and a profile other than strict"),
        check(
            "commands",
            mayChange && !info.commands().equals("disabled"),
            info.commands() + (info.sandbox() ? ", sandboxed" : ", with no sandbox"),
            "none can run, and so no tests: they need commands.mode, and a profile other than strict"));
  }

  private static List<Check> ofGit(JsonNode status) {
    return List.of(
        check(
            "git",
            status.has("root"),
            "on " + status.path("branch").asText("a detached HEAD"),
            "no repository is in reach: run git init, or add its top folder as the workspace"));
  }

  private static List<Check> ofTests(JsonNode profile) {
    JsonNode command = profile.at("/commands/test");
    return List.of(
        check(
            "tests",
            command.isTextual(),
            command.asText(),
            "no test command was found: give run_tests a command"));
  }

  private static List<Check> ofMemory(JsonNode status) {
    return List.of(
        new Check(
            "memory",
            status.path("healthy").asBoolean(),
            status.path("project").asText() + ": " + status.path("detail").asText()));
  }

  private static Check check(String name, boolean ok, String ifOk, String otherwise) {
    return new Check(name, ok, ok ? ifOk : otherwise);
  }
}
