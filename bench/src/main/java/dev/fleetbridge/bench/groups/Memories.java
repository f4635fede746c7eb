package dev.fleetbridge.bench.groups;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Check;
import dev.fleetbridge.bench.client.Endpoint;
import dev.fleetbridge.bench.inputs.Texts;
import dev.fleetbridge.bench.measuring.Contest;
import dev.fleetbridge.bench.measuring.Figure;
import dev.fleetbridge.bench.measuring.Row;
import dev.fleetbridge.bench.measuring.Sample;
import dev.fleetbridge.bench.measuring.Side;
import dev.fleetbridge.bench.measuring.Unit;
import dev.fleetbridge.bench.systems.Fleet;
import dev.fleetbridge.bench.systems.Lab;
import dev.fleetbridge.bench.systems.ReadingFleet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A project with 100,000 memories, in a workspace on a remote device, and the cost of a binding.
 */
public final class Memories implements Group {
  private static final int ITEMS = 100_000;
  private static final int PER_IMPORT = 10_000;
  private static final int WORDS_EACH = 30;
  private static final int VOCABULARY = 50_000;
  private static final double TARGET_MILLIS = 20;

  public Memories() {}

  @Override
  public String name() {
    return "memory";
  }

  @Override
  public List<String> rows() {
    return List.of("memory-search", "workspace-read");
  }

  @Override
  public void measure(Run run, Lab lab) throws Exception {
    ReadingFleet reading = ReadingFleet.remoteOnly(lab, run.seed());
    Fleet fleet = reading.fleet();
    fleet.run(List.of("workspace", "add", "bench", reading.root(), "--device", Fleet.REMOTE));
    String token = fleet.token("bench");
    Endpoint workspace = fleet.connect(token, "/workspaces/bench");

    run.row("memory-search", _ -> search(run, workspace));
    run.row(
        "workspace-read",
        table -> {
          Supplier<Call> reads = reading.reads(Fleet.REMOTE);
          Endpoint session = fleet.connect(token, "/session");
          String binding =
              session
                  .call(new Call("workspace_select", Check.contains("fbw_"), "id", "bench"))
                  .text()
                  .replaceAll("(?s).*(fbw_\\w+).*", "$1");
          Supplier<Call> bound =
              Texts.inTurn(
                  reading.files(),
                  file -> Texts.read("read_file", file).with("workspace_binding", binding));
          Contest.Result result =
              run.contest(1000, 400, 5)
                  .times(
                      List.of(session.side("bound", 1, bound)),
                      List.of(fleet.connect(token, "").side("/mcp", 1, reads)));
          table.add(result.note("4 KiB read_file under a workspace binding"));
        });
  }

  private static void search(Run run, Endpoint workspace) throws Exception {
    var random = new Random(run.seed());
    List<String> texts =
        IntStream.range(0, ITEMS)
            .mapToObj(n -> "note" + n + " " + words(random, WORDS_EACH, VOCABULARY))
            .toList();
    long nanos = 0;
    for (int from = 0; from < ITEMS; from += PER_IMPORT) {
      List<Map<String, String>> items =
          texts.subList(from, from + PER_IMPORT).stream()
              .map(text -> Map.of("content", text))
              .toList();
      nanos +=
          workspace
              .call(
                  new Call(
                      "memory_import", Check.contains("Imported " + PER_IMPORT), "memories", items))
              .nanos();
    }
    run.table().add(Row.note("memory_import of 100,000 items", Unit.MILLIS.format(nanos / 1e6)));

    // Each query must find the one item that it was taken from, among many that share its other
    // words.
    Supplier<Call> typical =
        () -> {
          String text = texts.get(random.nextInt(ITEMS));
          return new Call(
              "memory_search",
              Check.contains(text),
              "query",
              Stream.of(text.split(" ", -1)).limit(5).collect(joining(" ")));
        };
    Supplier<Call> commonest =
        () -> new Call("memory_search", Check.contains("10 items"), "query", words(random, 12, 20));
    run.table()
        .add(
            Row.note(
                "First memory_search, which builds the index",
                Unit.MILLIS.format(workspace.call(typical.get()).nanos() / 1e6)));
    timed(run, "memory_search in 100,000 items, 5 words", workspace.side("ours", 1, typical));
    timed(run, "The same, 12 of the commonest words", workspace.side("ours", 1, commonest));
  }

  private static void timed(Run run, String work, Side side) throws Exception {
    side.round().run(run.millis(2000));
    Sample sample = side.round().run(run.millis(3000));
    run.table()
        .add(
            Row.under(work, Figure.millis("ours", sample.medianMillis()), TARGET_MILLIS)
                .beside(Figure.millis("its 99th percentile", sample.percentileMillis(99))));
  }

  /** As in prose, a word's frequency falls with its rank. */
  private static String words(Random random, int count, int vocabulary) {
    return random
        .doubles(count)
        .mapToObj(share -> "w" + (int) Math.pow(vocabulary, share) + "x")
        .collect(joining(" "));
  }
}
