package dev.fleetbridge.cli.workspaces;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.cli.fixtures.Node;
import dev.fleetbridge.protocol.Json;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.Map;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** All promises are checked on one fleet, since it is slow to start. */
@Tag("heavy")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class WorkspacesIT extends ThreeWorkspaces implements ConfinementPromises, MemoryPromises {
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
}
