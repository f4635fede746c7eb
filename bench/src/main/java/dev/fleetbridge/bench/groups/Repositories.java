package dev.fleetbridge.bench.groups;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Check;
import dev.fleetbridge.bench.client.Clients;
import dev.fleetbridge.bench.client.Endpoint;
import dev.fleetbridge.bench.inputs.SourceTree;
import dev.fleetbridge.bench.measuring.Contest;
import dev.fleetbridge.bench.measuring.Row;
import dev.fleetbridge.bench.measuring.Sample;
import dev.fleetbridge.bench.measuring.Side;
import dev.fleetbridge.bench.measuring.Unit;
import dev.fleetbridge.bench.systems.Fleet;
import dev.fleetbridge.bench.systems.Lab;
import dev.fleetbridge.bench.systems.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The repo tools on a remote device, in a git repository of 20,000 files. */
public final class Repositories implements Group {
  private static final double STATUS_TARGET = 1.3;
  private static final int NAMES = 6;
  private static final Duration WARM_UP = Duration.ofSeconds(2);

  public Repositories() {}

  @Override
  public String name() {
    return "repo";
  }

  @Override
  public List<String> rows() {
    return List.of("repo-map", "repo-symbols", "git-status");
  }

  @Override
  public void measure(Run run, Lab lab) throws Exception {
    Path root = lab.folder("root");
    SourceTree tree = run.sourceTree(lab, root);
    for (String words : List.of("init -q", "add -A", "commit -q -m Start")) {
      lab.run(
          in(
              root,
              lab,
              "git -c core.compression=0 -c gc.auto=0 -c user.name=Bench -c user.email=bench@example.test "
                  + words));
    }
    String changed = tree.files().getFirst();
    Files.writeString(root.resolve(changed), "\n", StandardOpenOption.APPEND);
    Files.writeString(root.resolve("untracked.txt"), "New\n");
    var fleet = new Fleet(lab);
    fleet.up(Map.of(), "--no-local");
    Program device = fleet.enrol(Map.of(), "--root", root);
    Endpoint gateway = fleet.connect(fleet.token("bench"), "?toolsets=repo");
    Thread.sleep(WARM_UP); // The index starts a moment after the device.
    device.awaitQuiet();

    var race = new Race(run, gateway, "; " + tree.describe());
    Side listing = peer(lab, root, "rg --files", Check.contains("untracked.txt"));
    run.row(
        "repo-map",
        _ ->
            race.add(
                "repo_map",
                List.of(
                    new Call("repo_map", Check.containsAll(List.of(" shown;", "untracked.txt")))),
                listing,
                1));
    run.row(
        "repo-symbols",
        _ -> race.add("repo_symbols", lookUps(root, tree, new Random(run.seed())), listing, 1));
    Check changes = Check.containsAll(List.of(changed, "untracked.txt"));
    run.row(
        "git-status",
        _ ->
            race.add(
                "git_status",
                List.of(new Call("git_status", changes)),
                peer(lab, root, "git status", changes),
                STATUS_TARGET));
  }

  private record Race(Run run, Endpoint gateway, String size) {
    /** The calls are made in turn, and ours may cost so many times what the peer does. */
    void add(String tool, List<Call> calls, Side peer, double times) throws Exception {
      List<Call> remote = calls.stream().map(call -> call.on(Fleet.REMOTE)).toList();
      try (var client = new Clients(gateway, 1)) {
        Sample.Step each =
            () -> {
              long nanos = 0;
              for (Call call : remote) {
                nanos += client.call(call).nanos();
              }
              return nanos / remote.size();
            };
        run.table().add(Row.note("First " + tool + size, Unit.MILLIS.format(each.nanos() / 1e6)));
        Side ours = Side.repeating("ours", each);
        ours.round().run(WARM_UP);
        Contest.Result result = run.contest(0, 800, 5).times(List.of(ours), List.of(peer));
        run.table().add(result.within("Repeated " + tool + size, times));
      }
    }
  }

  /** Classes drawn at random. Each reply must hold the file that defines it. */
  private static List<Call> lookUps(Path root, SourceTree tree, Random random) throws IOException {
    var files = new ArrayList<>(tree.files());
    Collections.shuffle(files, random);
    var calls = new ArrayList<Call>();
    for (int i = 0; i < files.size() && calls.size() < NAMES; i++) {
      String file = files.get(i);
      Matcher definition =
          Pattern.compile("(?m)^(?:public |export )?(?:final )?(?:class|struct) (\\w+) ")
              .matcher(
                  file.matches(".*\\.(java|ts|js|c|rs)")
                      ? Files.readString(root.resolve(file))
                      : "");
      if (definition.find() && !file.startsWith("npm/")) {
        calls.add(
            new Call("repo_symbols", Check.contains(file + ":"), "name", definition.group(1)));
      }
    }
    return calls;
  }

  private static Side peer(Lab lab, Path root, String line, Check check) {
    return Side.repeating(
        line,
        () -> {
          Lab.Output output = lab.run(in(root, lab, line));
          check.verify(output.text());
          return output.nanos();
        });
  }

  private static ProcessBuilder in(Path root, Lab lab, String line) {
    return lab.command(Map.of(), List.of(line.split(" "))).directory(root.toFile());
  }
}
