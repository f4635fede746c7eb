package dev.fleetbridge.cli.workspaces;

import static dev.fleetbridge.cli.workspaces.ThreeWorkspaces.PROJECT;
import static dev.fleetbridge.cli.workspaces.ThreeWorkspaces.add;
import static dev.fleetbridge.cli.workspaces.ThreeWorkspaces.blog;
import static dev.fleetbridge.cli.workspaces.ThreeWorkspaces.fixed;
import static dev.fleetbridge.cli.workspaces.ThreeWorkspaces.fleet;
import static dev.fleetbridge.cli.workspaces.ThreeWorkspaces.laptop;
import static dev.fleetbridge.cli.workspaces.ThreeWorkspaces.shop;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.RawMcp;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a project's memory keeps, shares and forgets. */
interface MemoryPromises {
  @Test
  default void a_fault_is_fixed_and_committed_on_one_device_and_recalled_from_a_clone_on_another()
      throws Exception {
    // A token of its own, since the report counts all of a token's calls.
    Chat chat = Chat.in("shop", fleet.client(fleet.token("fixer"), "/mcp/session"));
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
  default void forgetting_needs_the_owners_approval_of_exactly_that_call() {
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
  default void an_export_imports_into_another_project_once_however_it_was_saved() {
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
  default void a_change_is_captured_without_its_content() {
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
}
