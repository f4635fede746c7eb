package dev.fleetbridge.bench.groups;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.bench.client.Console;
import dev.fleetbridge.bench.client.WrongReply;
import dev.fleetbridge.bench.inputs.AuditHistory;
import dev.fleetbridge.bench.measuring.Figure;
import dev.fleetbridge.bench.measuring.Row;
import dev.fleetbridge.bench.measuring.Sample;
import dev.fleetbridge.bench.measuring.Table;
import dev.fleetbridge.bench.simulated.SimulatedFleet;
import dev.fleetbridge.bench.systems.Fleet;
import dev.fleetbridge.bench.systems.Lab;
import dev.fleetbridge.bench.systems.Program;
import dev.fleetbridge.protocol.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The dashboard with a million audit records, and in Chromium with a thousand devices. */
public final class Dashboard implements Group {
  private static final int RECORDS = 1_000_000;
  private static final int DEVICES = 1000;
  private static final int PAGE = 50;

  /** A search, and how many records its first page must hold. */
  private record Search(String name, int found, Map<String, ?> query) {}

  private static final List<Search> SEARCHES =
      List.of(
          new Search("the newest", PAGE, Map.of()),
          new Search(
              "one caller's failures of one tool",
              PAGE,
              Map.of("caller", "ci", "tool", "edit_block", "failed", true)),
          new Search(
              "the first ten seconds", 10, Map.of("until", AuditHistory.START.plusSeconds(10))),
          new Search(
              "a device in the oldest record only", 1, Map.of("device", AuditHistory.RARE_DEVICE)),
          new Search("text in the oldest record only", 1, Map.of("text", AuditHistory.RARE_TEXT)),
          new Search("six letters in no record", 0, Map.of("text", "secret")),
          new Search("four characters in no record", 0, Map.of("text", ".env")),
          new Search("three letters in no record", 0, Map.of("text", "ssh")),
          new Search("two letters in no record", 0, Map.of("text", "qz")),
          new Search("one letter in no record", 0, Map.of("text", "z")));

  public Dashboard() {}

  @Override
  public String name() {
    return "dashboard";
  }

  @Override
  public List<String> rows() {
    return List.of("audit-search", "device-list");
  }

  @Override
  public void measure(Run run, Lab lab) throws Exception {
    var fleet = new Fleet(lab);
    Program gateway = fleet.up(Map.of(), "--no-local");
    Path home = fleet.home(Fleet.GATEWAY);
    run.row(
        "audit-search",
        table -> {
          AuditHistory.write(home.resolve("audit"), RECORDS, run.seed());
          try (var console = new Console(fleet.signInLink())) {
            searches(run, console, table);
          }
        });
    run.row(
        "device-list",
        table -> {
          try (var devices = new SimulatedFleet(lab.folder("devices"), home);
              var console = new Console(fleet.signInLink())) {
            devices.growTo(DEVICES);
            gateway.await(
                "every device",
                () ->
                    console.post("fleet", Json.object()).findValuesAsText("state").stream()
                            .filter("online"::equals)
                            .count()
                        == DEVICES);
            inBrowser(lab, fleet.signInLink(), table);
          }
        });
  }

  private static void searches(Run run, Console console, Table table) throws Exception {
    String of = "1,000,000 audit records: ";
    long indexing = timeOf(console, new Search("", 1, Map.of("device", AuditHistory.RARE_DEVICE)));
    table.add(Row.note(of + "indexing them, once", Figure.millis("ours", indexing / 1e6).shown()));
    for (Search search : SEARCHES) {
      Sample.Step step = () -> timeOf(console, search);
      Sample.of(step, run.millis(1000));
      table.add(
          Row.under(
              of + search.name(),
              Figure.millis("ours", Sample.of(step, run.millis(1500)).medianMillis()),
              200));
    }
  }

  /** Until the page is full or the whole log is searched, however many requests that takes. */
  private static long timeOf(Console console, Search search) throws Exception {
    ObjectNode request = Json.object().set("query", Json.tree(search.query()));
    long start = System.nanoTime();
    int found = 0;
    JsonNode page;
    do {
      page = console.post("audit", request.put("limit", PAGE - found));
      found += page.path("records").size();
      request.put("cursor", page.path("next").asText());
    } while (found < PAGE && page.has("next"));
    if (found != search.found()) {
      throw new WrongReply(search.found() + " records", found + " records");
    }
    return System.nanoTime() - start;
  }

  /** The script prints a line for each figure: its name, its milliseconds and its limit. */
  private static void inBrowser(Lab lab, String link, Table table) throws Exception {
    Path script = lab.checkout().resolve("cli/src/test/node/dashboard/timing.js");
    Map<String, String> variables =
        Map.of("GATEWAY", link.replaceFirst("/dashboard.*", ""), "FIRST_LINK", link);
    for (String line :
        lab.run(lab.command(variables, List.of("node", script))).text().lines().toList()) {
      String[] parts = line.split("\t", -1);
      table.add(
          Row.under(
              "1,000 devices: " + parts[0],
              Figure.millis("ours", Double.parseDouble(parts[1])),
              Double.parseDouble(parts[2])));
    }
  }
}
