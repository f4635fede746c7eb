package dev.fleetbridge.cli.workspaces;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.Node;
import dev.fleetbridge.cli.fixtures.RawMcp;
import dev.fleetbridge.cli.fixtures.TestFleet;
import dev.fleetbridge.protocol.Json;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * `shop` and `blog` are on the laptop. `root` is a second clone of the shop, on the gateway's
 * machine.
 */
@Tag("heavy")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class WorkspacesIT {
  private static final String PROJECT = "git:example.com/acme/shop";

  @AutoClose private TestFleet fleet;
  private Path folder;
  private Path laptop;
  private String token;
  private RawMcp session;
  private Chat shop;
  private Chat blog;

  @BeforeAll
  void start(@TempDir Path temporary) throws Exception {
    folder = temporary;
    fleet = new TestFleet(folder);
    laptop = fleet.machine("laptop").root().toRealPath();
    Projects.shop(laptop.resolve("shop"), "git@example.com:acme/shop.git");
    Projects.git(fleet.owner().root(), "clone", laptop.resolve("shop").toString(), "../clone");
    Files.move(
        fleet.owner().root().resolveSibling("clone/.git"), fleet.owner().root().resolve(".git"));
    Projects.git(
        fleet.owner().root(),
        "remote",
        "set-url",
        "origin",
        "https://me:hunter2@example.com/acme/shop");
    Machine.write(laptop.resolve("blog/post.md"), "a post\n");
    Machine.write(laptop.resolve("assets/logo.txt"), "a logo\n");
    fleet.up("--write").join("laptop", "--write", "--commands");
    add("shop", "shop");
    add("blog", "blog", "--extra-root", laptop.resolve("assets").toString());
    token = fleet.token("chats");
    session = fleet.client(token, "/mcp/session");
    shop = Chat.in("shop", session);
    blog = Chat.in("blog", session);
  }

  @Test
  void up_in_a_repository_registers_it_and_each_route_lists_what_it_takes() {
    assertThat(fleet.gateway().log()).contains("/mcp/workspaces/root");
    assertThat(fleet.owner().run("workspace", "list").data())
        .containsPattern("root +started +local");
    assertThat(session.toolNames())
        .contains("workspace_select", "read_file", "memory_search", "task_plan");
    assertThat(fixed("shop").toolNames())
        .contains("workspace_snapshot")
        .doesNotContain("workspace_select");
    assertThat(fixed("shop").call("read_file", "path", "cart.py").text()).contains("def total");
    assertThat(fixed("shoq").post("{}"))
        .returns(404, HttpResponse::statusCode)
        .extracting(HttpResponse::body)
        .asString()
        .contains("Did you mean 'shop'?");
    assertThat(fleet.client("", "/mcp/session").post("{}").statusCode()).isEqualTo(401);
    assertThat(
            fleet
                .owner()
                .run(
                    "call",
                    "workspace_current",
                    "workspace_binding="
                        + Chat.word(
                            "workspace_binding",
                            fleet.owner().run("call", "workspace_select", "id=blog").data()))
                .data())
        .startsWith("blog: ");
    assertThat(fleet.client(token, "/mcp?toolsets=all").call("resume").refusal())
        .startsWith("WORKSPACE_REQUIRED");
  }

  @Test
  void a_fault_is_fixed_and_committed_on_one_device_and_recalled_from_a_clone_on_another()
      throws Exception {
    Chat chat = Chat.in("shop", session);
    assertThat(chat.call("workspace_snapshot").text())
        .startsWith("shop: 6 parts\n")
        .contains("test: make test", "cart.py: total", "main at");
    assertThat(chat.call("workspace_doctor").text()).startsWith("shop: score 100");
    assertThat(chat.call("repo_symbols", "name", "total").text())
        .contains("cart.py:1-2 function total");
    assertThat(chat.call("run_tests").anyText()).startsWith("FAILED").contains("4 != 3");

    chat.call(
            "apply_patch",
            "diff",
            "--- a/cart.py\n+++ b/cart.py\n@@ -2 +2 @@\n-    return sum(prices) + 1\n+    return sum(prices)  # TODO: tax\n")
        .text();
    assertThat(chat.call("run_tests").text()).startsWith("PASSED");
    assertThat(chat.call("review_diff").text()).startsWith("PASS").contains("cart.py:2");
    assertThat(chat.call("session_report").text())
        .startsWith("shop: 4 parts\n")
        .contains("1 modified", "run_tests: 2 calls");
    assertThat(chat.call("git", "args", List.of("commit", "-am", "Fix the total")).text())
        .startsWith("exit 0");
    assertThat(Projects.git(laptop.resolve("shop"), "log", "-1", "--stat"))
        .contains("Fix the total", "cart.py");
    chat.call(
            "memory_commit",
            "summary",
            "The total was off by one",
            "next_steps",
            List.of("Add tax"))
        .text();

    assertThat(fixed("root").call("workspace_current").text()).contains(" on local");
    assertThat(
            fixed("root").call("memory_search", "query", "why were totals off", "limit", 1).text())
        .contains(PROJECT, "The total was off by one", "next: Add tax", "Fix the total");
    Machine.eventually()
        .untilAsserted(
            () ->
                assertThat(fixed("root").call("memory_export").text())
                    .contains(
                        "run_tests -> OK, exit 2",
                        "git commit -> OK, exit 0",
                        "review_diff -> OK, pass"));
    assertThat(blog.call("memory_search", "query", "total").text()).startsWith("0 items");
  }

  @Test
  void files_searches_copies_and_commands_stay_in_the_workspace_and_its_extra_roots() {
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
  void document_and_repo_tools_stay_in_the_workspace() {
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
  void two_chats_on_two_workspaces_see_nothing_of_each_other() {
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
  void a_binding_serves_only_its_caller_until_cleared_and_is_written_nowhere() throws IOException {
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
  void the_owner_narrows_stops_starts_and_removes_a_workspace() {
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

  @Test
  void forgetting_needs_the_owners_approval_of_exactly_that_call() {
    String id =
        Chat.word(
            "memory_id",
            shop.call("memory_remember", "content", "okapis are shy", "ttl_days", 3).text());
    Object[] question = {"tool", "memory_forget", "arguments", Map.of("memory_id", id)};
    RawMcp reader =
        fleet.client(fleet.token("reader", "--scopes", "computer:read"), "/mcp/workspaces/shop");
    assertThat(shop.call("explain_risk", question).text())
        .startsWith("NEEDS_APPROVAL [permanent_delete]");
    assertThat(reader.call("explain_risk", question).text())
        .startsWith("BLOCKED")
        .contains("computer:write");
    assertThat(reader.call("explain_risk", "action", "ls").text())
        .startsWith("BLOCKED")
        .contains("computer:execute");
    assertThat(reader.call("explain_risk", "tool", "resume").text()).startsWith("ALLOWED");
    assertThat(reader.call("git_read", "args", List.of("blame", "cart.py")).text())
        .contains("def total");

    String asked = shop.call("memory_forget", "memory_id", id).refusal();
    assertThat(asked).startsWith("APPROVAL_REQUIRED").contains("workspace shop");

    assertThat(
            shop.call(
                    "request_approval",
                    "reason",
                    "stale",
                    "action",
                    Map.of(
                        "tool",
                        "memory_forget",
                        "arguments",
                        Map.of("memory_id", id, "workspace_binding", shop.binding())))
                .text())
        .contains(RawMcp.approvalIn(asked));

    fleet.owner().run("approve", RawMcp.approvalIn(asked)).data();

    assertThat(fixed("root").call("memory_forget", "memory_id", id).refusal())
        .startsWith("APPROVAL_REQUIRED");
    assertThat(shop.call("memory_search", "query", "okapi").text()).contains(id);
    assertThat(shop.call("memory_forget", "memory_id", id).text()).startsWith("Forgot 1 item");
    assertThat(shop.call("memory_search", "query", "okapi").text()).startsWith("0 items");
  }

  @Test
  void an_export_imports_into_another_project_once_however_it_was_saved() {
    Machine.write(laptop.resolve("shop/from/.gitignore"), "*\n");
    add("from", "shop/from");
    RawMcp from = fixed("from");
    List<Map<String, String>> items =
        IntStream.range(0, 20).mapToObj(n -> Map.of("content", "zebra é " + n)).toList();
    assertThat(from.call("memory_import", "memories", items).text())
        .isEqualTo("Imported 20 items into " + PROJECT + "#from.");
    String first = from.call("memory_export", "format", "jsonl", "max_chars", 1500).text();
    String all =
        first
            + "\n"
            + from.call("memory_export", "format", "jsonl", "cursor", Chat.word("cursor", first))
                .text();

    assertThat(
            blog.call("memory_import", "jsonl", all + "\n{\"content\":\"x\",\"kind\":\"rumour\"}")
                .refusal())
        .contains("Item 21", "Nothing was imported");
    assertThat(blog.call("memory_import", "jsonl", "\uFEFF" + all.replace("\n", "\r\n\r\n")).text())
        .startsWith("Imported 20 items");
    assertThat(blog.call("memory_import", "jsonl", all).text()).contains("20 known already");
    assertThat(blog.call("memory_search", "query", "zebra 17", "limit", 1).text())
        .contains("zebra é 17");
    assertThat(
            blog.call("memory_context", "query", "zebra", "limit", 20, "token_budget", 150).text())
        .contains("need a larger token_budget")
        .hasSizeLessThan(450);
  }

  @Test
  void a_change_is_captured_without_its_content() {
    blog.call("write_file", "path", "wombat.md", "content", "marsupial").text();

    Machine.eventually()
        .untilAsserted(
            () ->
                assertThat(blog.call("memory_search", "query", "wombat").text())
                    .contains("observation", "write_file -> OK", "files: wombat.md"));
    assertThat(blog.call("memory_export").text()).doesNotContain("marsupial");
    assertThat(blog.call("memory_status").text())
        .contains("embedded is healthy", "0 failed, 0 dropped");
  }

  @Test
  void slash_commands_are_prompts_and_the_widget_sends_one_from_a_browser() throws IOException {
    ObjectNode review =
        Json.object().put("name", "review").set("arguments", Json.object().put("task", "the cart"));

    assertThat(session.rpc("prompts/list", Json.object()).findValuesAsText("name"))
        .contains("plan", "debug", "review", "safe", "full");
    assertThat(session.rpc("prompts/get", review).findPath("text").asText())
        .startsWith("Review the changes")
        .endsWith("the cart");
    assertThat(
            Node.run(
                    folder,
                    Map.of("FLEETBRIDGE_TOKEN", token),
                    "widget-host.js",
                    fleet.url() + "/mcp/session",
                    "shop")
                .data())
        .startsWith("Plan this")
        .contains(
            "<b>fix</b> @cart.py, not @../blog/post.md or me@example.com\nRead first: cart.py\nNamed, but not found in the workspace: ../blog/post.md");
  }

  @Test
  @Order(Order.DEFAULT + 1)
  void bindings_notes_and_memories_survive_a_restart() {
    Chat clone = Chat.in("root", session);
    clone.call("checkpoint", "summary", "before the restart").text();
    clone.call("memory_remember", "content", "lemurs leap").text();

    fleet.gateway().kill();
    fleet.up("--write");

    assertThat(clone.call("resume").text()).contains("before the restart");
    assertThat(clone.call("memory_search", "query", "lemur").text())
        .contains(PROJECT, "lemurs leap")
        .doesNotContain("hunter2");
  }

  private void add(String id, String path, String... flags) {
    fleet
        .owner()
        .run(
            Stream.concat(
                    Stream.of(
                        "workspace",
                        "add",
                        id,
                        laptop.resolve(path).toString(),
                        "--device",
                        "laptop"),
                    Stream.of(flags))
                .toArray(String[]::new))
        .data();
  }

  private RawMcp everything(String id) {
    return fixed(id + "?toolsets=all");
  }

  private RawMcp fixed(String id) {
    return fleet.client(token, "/mcp/workspaces/" + id);
  }
}
