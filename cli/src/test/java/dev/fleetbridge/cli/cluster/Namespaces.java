package dev.fleetbridge.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.cli.fixtures.Programs;
import dev.fleetbridge.cli.fixtures.TestCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A network namespace for each machine, joined by a bridge. The bridge is in this process's own
 * namespace, which must be a private one: nothing here can be reached from outside, or reach it.
 */
final class Namespaces implements TestCluster.Network {
  private static final String SUBNET = "10.77.0.";
  private static final String BRIDGE = "fleet";

  private final List<String> names = new ArrayList<>(List.of("database"));
  private final Map<String, List<String>> entrances = new HashMap<>();

  Namespaces() {
    assertThat(Programs.run("ip", "-brief", "address", "show", "up"))
        .as("a namespace of its own")
        .isEmpty();
    ip(List.of(), "link set dev lo up");
    ip(List.of(), "link add name " + BRIDGE + " address 02:00:00:00:00:01 type bridge");
    ip(List.of(), "address add " + addressOf("database") + "/24 dev " + BRIDGE);
    ip(List.of(), "link set dev " + BRIDGE + " up");
  }

  @Override
  public String addressOf(String machine) {
    if (!names.contains(machine)) {
      names.add(machine);
    }
    return SUBNET + (names.indexOf(machine) + 1);
  }

  @Override
  public List<String> entering(String machine) {
    return entrances.computeIfAbsent(machine, this::create);
  }

  private List<String> create(String machine) {
    try {
      // It keeps the namespace until this process ends, which closes its input.
      Process keeper =
          Programs.builder(List.of(), "unshare", "--net", "sh", "-c", "echo made; exec cat")
              .start();
      assertThat(keeper.inputReader(UTF_8).readLine()).isEqualTo("made");
      List<String> inside = List.of("nsenter", "--net", "--target", "" + keeper.pid());
      ip(
          List.of(),
          "link add name %s type veth peer name eth0 netns %d".formatted(machine, keeper.pid()));
      ip(List.of(), "link set dev %s master %s up".formatted(machine, BRIDGE));
      ip(inside, "link set dev lo up");
      ip(inside, "address add " + addressOf(machine) + "/24 dev eth0");
      ip(inside, "link set dev eth0 up");
      return inside;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Silently drops everything to and from the machine. Returns what mends it. */
  Runnable unplug(String machine) {
    ip(List.of(), "link set dev " + machine + " nomaster");
    return () -> ip(List.of(), "link set dev " + machine + " master " + BRIDGE);
  }

  /** Drops what the machine sends to those others, and nothing else. Returns what mends it. */
  Runnable separate(String machine, List<String> others) {
    others.forEach(other -> ip(entering(machine), "route add blackhole " + addressOf(other)));
    return () ->
        others.forEach(other -> ip(entering(machine), "route del blackhole " + addressOf(other)));
  }

  private static void ip(List<String> where, String arguments) {
    Programs.run(where, ("ip " + arguments).split(" ", -1));
  }
}
