package dev.fleetbridge.cli.workspaces;

import static dev.fleetbridge.cli.workspaces.ThreeWorkspaces.add;
import static dev.fleetbridge.cli.workspaces.ThreeWorkspaces.blog;
import static dev.fleetbridge.cli.workspaces.ThreeWorkspaces.everything;
import static dev.fleetbridge.cli.workspaces.ThreeWorkspaces.fixed;
import static dev.fleetbridge.cli.workspaces.ThreeWorkspaces.fleet;
import static dev.fleetbridge.cli.workspaces.ThreeWorkspaces.folder;
import static dev.fleetbridge.cli.workspaces.ThreeWorkspaces.laptop;
import static dev.fleetbridge.cli.workspaces.ThreeWorkspaces.session;
import static dev.fleetbridge.cli.workspaces.ThreeWorkspaces.shop;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.RawMcp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a chat in one workspace can reach, and what it cannot. */
interface ConfinementPromises {
  @Test
  default void files_searches_copies_and_commands_stay_in_the_workspace_and_its_extra_roots() {
    String logo = laptop.resolve("assets/logo.txt").toString();

    assertThat(blog.call("read_file", "path", logo).text()).contains("a logo");
    assertThat(blog.call("run_command", "command", "cat post.md " + logo).text())
        .contains("a post\na logo");
    assertThat(blog.call("copy_file", "source", logo, "destination", "logo.txt").text())
        .startsWith("Copied 1 file");
    assertThat(shop.call("read_file", "path", logo).refusal()).contains("outside the workspace");
    assertThat(shop.call("write_file", "path", "../blog/x", "content", "x").refusal())
        .contains("outside the workspace");
    assertThat(shop.call("search_code", "path", "..", "pattern", "logo").refusal())
        .contains("outside the workspace");
    assertThat(shop.call("copy_file", "source", logo, "destination", "logo.txt").refusal())
        .contains("outside the workspace");
    assertThat(shop.call("run_command", "command", "cat " + logo).anyText())
        .contains("logo.txt")
        .doesNotContain("a logo");
    assertThat(shop.call("read_file", "device", "local", "path", "notes.txt").refusal())
        .startsWith("UNKNOWN_DEVICE");
    assertThat(shop.call("memory_search", "query", "x", "path", "../blog").refusal())
        .startsWith("PATH_DENIED");
  }

  @Test
  default void document_and_repo_tools_stay_in_the_workspace() {
    for (String tool :
        List.of(
            "read_document",
            "project_profile",
            "repo_map",
            "security_scan",
            "todo_scan",
            "git_diff",
            "review_diff")) {
      assertThat(everything("shop").call(tool, "path", "../blog/post.md").refusal())
          .as(tool)
          .contains("outside the workspace");
    }
    for (String tool :
        List.of("git_status", "run_tests", "run_build", "run_lint", "quality_gate")) {
      assertThat(shop.call(tool, "cwd", "../blog").refusal())
          .as(tool)
          .contains("outside the workspace");
    }
    assertThat(shop.call("repo_symbols", "name", "post", "path", "..").refusal())
        .contains("outside the workspace");
    assertThat(blog.call("git_read", "args", List.of("log"), "cwd", "../shop").refusal())
        .contains("outside the workspace");
    assertThat(blog.call("repo_map").text()).contains("post.md").doesNotContain("cart.py");
  }

  @Test
  default void two_chats_on_two_workspaces_see_nothing_of_each_other() {
    blog.call("task_plan", "goal", "Write on giraffes", "steps", List.of("Draft giraffes")).text();
    blog.call("save_note", "title", "giraffes", "body", "tall").text();
    blog.call("decision_log", "decision", "giraffes first", "why", "tall").text();
    blog.call("checkpoint", "summary", "giraffes half done").text();
    blog.call("memory_remember", "content", "giraffes are tall").text();
    blog.call("create_directory", "path", "giraffes").text();
    String process = Chat.word("session_id", blog.call("start_process", "command", "cat").text());
    Map<List<Object>, String> views =
        Map.of(
            List.of("resume"),
            "giraffes",
            List.of("list_notes"),
            "giraffes",
            List.of("list_notes", "kind", "decision"),
            "giraffes",
            List.of("memory_search", "query", "giraffe"),
            "giraffes",
            List.of("list_changes"),
            "giraffes",
            List.of("list_sessions"),
            process,
            List.of("runtime_metrics"),
            "save_note");

    views.forEach(
        (call, mark) -> {
          Object[] arguments = call.stream().skip(1).toArray();
          assertThat(blog.call((String) call.getFirst(), arguments).text()).contains(mark);
          assertThat(shop.call((String) call.getFirst(), arguments).text()).doesNotContain(mark);
        });
    assertThat(blog.call("explain_risk", "tool", "undo_change").text()).startsWith("ALLOWED");
    assertThat(shop.call("explain_risk", "tool", "undo_change").text()).doesNotContain("giraffes");
    Map<String, String> typing = Map.of("session_id", process, "input", "x");
    assertThat(
            blog.call("explain_risk", "tool", "interact_with_process", "arguments", typing).text())
        .startsWith("ALLOWED");
    assertThat(
            shop.call("explain_risk", "tool", "interact_with_process", "arguments", typing).text())
        .contains("NOT_FOUND");
    assertThat(shop.call("force_terminate", "session_id", process).refusal())
        .startsWith("NOT_FOUND");
    blog.call("force_terminate", "session_id", process).text();
    assertThat(blog.call("task_state", "set_step_done", 1).refusal()).contains("no step 1");
    assertThat(blog.call("task_state", "set_step_done", 0, "add_steps", List.of("Edit")).text())
        .contains("0 [x] Draft giraffes\n1 [ ] Edit");
  }

  @Test
  default void a_binding_serves_only_its_caller_until_cleared_and_is_written_nowhere()
      throws IOException {
    Chat chat = Chat.in("shop", session);
    RawMcp stranger = fleet.client(fleet.token("stranger", "--devices", "local"), "/mcp/session");

    assertThat(chat.call("workspace_list").text()).contains("on laptop (selected)", "root: ");
    assertThat(chat.call("read_file", "path", "missing").refusal()).startsWith("NOT_FOUND");
    assertThat(session.call("read_file", "path", "notes.txt").refusal())
        .startsWith("WORKSPACE_REQUIRED");
    assertThat(new Chat(stranger, chat.binding()).call("resume").refusal())
        .contains("was never yours");
    assertThat(stranger.call("workspace_select", "id", "shop").refusal())
        .contains("Choose from: root.");
    chat.call("workspace_clear").text();
    assertThat(chat.call("resume").refusal()).contains("has ended");
    assertThat(chat.call("workspace_select", "id", "shop").text()).startsWith("Selected shop");
    try (Stream<Path> files = Files.walk(folder)) {
      assertThat(
              files.filter(
                  file ->
                      file.toString().matches(".*(\\.err|\\.db.*|/audit/.*)")
                          && Files.isRegularFile(file)))
          .isNotEmpty()
          .noneMatch(file -> Machine.read(file).contains(chat.binding()));
    }
    for (Path log :
        List.of(
            fleet.owner().home().resolve("audit/gateway.jsonl"),
            fleet.machine("laptop").home().resolve("audit/device.jsonl"))) {
      assertThat(Machine.read(log))
          .contains("\"workspace\":\"" + laptop.resolve("shop") + "\",\"path\":\"missing\"");
    }
  }

  @Test
  default void the_owner_narrows_stops_starts_and_removes_a_workspace() {
    add("art", "assets");
    Chat art = Chat.in("art", session);
    art.call("save_note", "title", "colours", "body", "blue").text();

    add("art", "assets", "--profile", "strict");
    assertThat(art.call("write_file", "path", "x", "content", "x").refusal()).contains("strict");
    assertThat(art.call("workspace_doctor").text())
        .contains("ok device", "WARN writing", "ok memory: path:laptop:");
    fleet.owner().run("workspace", "stop", "art").data();
    assertThat(art.call("list_notes").refusal()).contains("workspace start art");
    assertThat(fleet.owner().run("workspace", "status", "art").refusal())
        .contains("workspace start art");
    fleet.owner().run("workspace", "start", "art").data();
    JsonNode status = fleet.owner().run("workspace", "status", "art", "--json").json();
    assertThat(status.path("url").asText()).isEqualTo(fleet.url() + "/mcp/workspaces/art");
    assertThat(status.path("device").asText()).isEqualTo("online");
    assertThat(art.call("list_notes").text()).contains("colours");
    fleet.owner().run("workspace", "remove", "art", "--purge").data();
    add("art", "assets");
    assertThat(art.call("list_notes").refusal()).contains("has ended");
    assertThat(fixed("art").call("list_notes").text()).isEqualTo("0 of 0 notes");
  }
}
