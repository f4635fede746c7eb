package dev.fleetbridge.bench;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.bench.groups.Browsing;
import dev.fleetbridge.bench.groups.Commands;
import dev.fleetbridge.bench.groups.Copies;
import dev.fleetbridge.bench.groups.Dashboard;
import dev.fleetbridge.bench.groups.Documents;
import dev.fleetbridge.bench.groups.FileWork;
import dev.fleetbridge.bench.groups.Footprint;
import dev.fleetbridge.bench.groups.Group;
import dev.fleetbridge.bench.groups.Memories;
import dev.fleetbridge.bench.groups.Overload;
import dev.fleetbridge.bench.groups.Reads;
import dev.fleetbridge.bench.groups.Repositories;
import dev.fleetbridge.bench.groups.Run;
import dev.fleetbridge.bench.groups.Scale;
import dev.fleetbridge.bench.groups.Searches;
import dev.fleetbridge.bench.groups.Soak;
import dev.fleetbridge.bench.groups.Sweep;
import dev.fleetbridge.bench.groups.Upstreams;
import dev.fleetbridge.bench.measuring.Table;
import dev.fleetbridge.bench.systems.Lab;
import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "bench/run",
    description = "Measure Fleetbridge beside its peers. The table goes to stdout.")
public final class Main implements Callable<Integer> {
  private static final List<Group> GROUPS =
      List.of(
          new Reads(),
          new FileWork(),
          new Commands(),
          new Searches(false),
          new Searches(true),
          new Documents(),
          new Repositories(),
          new Memories(),
          new Browsing(),
          new Upstreams(),
          new Footprint(),
          new Overload(),
          new Copies(),
          new Scale(),
          new Dashboard(),
          new Sweep(),
          new Soak());

  @Parameters(paramLabel = "NAME", description = "Groups or rows to run. Default: all but soak.")
  private List<String> names = new ArrayList<>();

  @Option(names = "--quick", description = "Short rounds and smaller inputs: rough figures.")
  private boolean quick;

  @Option(names = "--seed", description = "Chooses file contents, trees and patterns (1).")
  private long seed = 1;

  @Option(names = "--tree", paramLabel = "DIR", description = "Search a copy of this tree's text.")
  private @Nullable Path tree;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private Main() {}

  public static void main(String[] arguments) {
    Runtime.getRuntime().addShutdownHook(new Thread(Main::endChildren));
    var commandLine = new CommandLine(new Main());
    commandLine.getCommandSpec().usageMessage().footer("%nGroups and their rows:%n" + choices());
    System.exit(commandLine.execute(arguments));
  }

  private static void endChildren() {
    ProcessHandle.current().descendants().toList().forEach(ProcessHandle::destroyForcibly);
  }

  private static String choices() {
    return GROUPS.stream()
        .map(group -> "  " + group.name() + ": " + String.join(" ", group.rows()))
        .collect(joining("\n"));
  }

  @Override
  public Integer call() throws Exception {
    Optional<String> objection = objection();
    if (objection.isPresent()) {
      System.err.println(objection.get());
      return 2;
    }
    var table = new Table();
    Path checkout = Path.of(System.getProperty("bench.checkout"));
    Path scratch = Path.of(System.getProperty("bench.scratch"));
    for (Group group : GROUPS) {
      Set<String> rows = chosenRows(group);
      if (!rows.isEmpty()) {
        var run = new Run(rows, quick, seed, Optional.ofNullable(tree), table);
        measure(group, run, new Lab(checkout, scratch.resolve(group.name())));
      }
    }
    System.out.println(table.render() + "\n");
    System.out.println(Conditions.describe(new Lab(checkout, scratch), quick, seed));
    return table.hasFailure() ? 1 : 0;
  }

  private Optional<String> objection() throws IOException {
    for (NetworkInterface card : NetworkInterface.networkInterfaces().toList()) {
      if (card.isUp() && !card.isLoopback()) {
        return Optional.of("The peers must not reach a network. Start this through bench/run.");
      }
    }
    if (tree != null && !Files.isDirectory(tree)) {
      return Optional.of("--tree must name a folder, and " + tree + " is none.");
    }
    return names.stream()
        .filter(
            name ->
                GROUPS.stream().noneMatch(g -> g.name().equals(name) || g.rows().contains(name)))
        .findFirst()
        .map(name -> "There is no group or row " + name + ". Choose from:\n" + choices());
  }

  private Set<String> chosenRows(Group group) {
    return group.rows().stream()
        .filter(
            row ->
                (names.isEmpty() && group.runsUnasked())
                    || names.contains(group.name())
                    || names.contains(row))
        .collect(Collectors.toSet());
  }

  private static void measure(Group group, Run run, Lab lab) {
    System.err.println(group.name());
    long start = System.nanoTime();
    try (lab) {
      group.measure(run, lab);
    } catch (Exception failure) {
      run.table().addFailure(group.name(), failure);
    }
    System.err.println("  took " + Duration.ofNanos(System.nanoTime() - start).toSeconds() + " s");
  }
}
