package dev.fleetbridge.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fleetbridge.cli.fixtures.Machine;
import dev.fleetbridge.cli.fixtures.Programs;
import dev.fleetbridge.cli.fixtures.TestCluster;
import dev.fleetbridge.cli.fixtures.TestCluster.Member;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/**
 * Kills, pauses and cuts off gateways and devices under load, in an order that the seed decides.
 * {@link FaultRunIT} starts it in namespaces of its own.
 */
final class FaultRun {
  private static final Duration RESUME_LIMIT = Duration.ofSeconds(30);
  private static final List<String> DEVICES = List.of("one", "two", "three");

  /** A device's fault may be shorter or longer than it takes its gateway to notice. */
  private static final int MAX_DEVICE_FAULT_MILLIS = 20_000;

  private enum Fault {
    KILL_GATEWAY,
    PAUSE_GATEWAY,
    UNPLUG_GATEWAY,
    /** It still reaches its devices, its clients and the database. */
    SEPARATE_GATEWAY_FROM_THE_OTHERS,
    KILL_DEVICE,
    PAUSE_DEVICE,
    UNPLUG_DEVICE
  }

  private final Random random;
  private final Namespaces network = new Namespaces();
  private final TestCluster cluster;
  private final Map<String, Machine.Running> devices = new HashMap<>();
  private Load load;

  private FaultRun(Path folder, long seed) throws IOException {
    random = new Random(seed);
    cluster = new TestCluster(folder, network);
  }

  /** Takes a folder, the seed, and how many times each kind of fault happens. */
  static void main(String[] arguments) throws IOException {
    var run = new FaultRun(Path.of(arguments[0]), Long.parseLong(arguments[1]));
    try (run.cluster) {
      run.rounds(Integer.parseInt(arguments[2]));
    } catch (RuntimeException | AssertionError failure) {
      failure.printStackTrace();
      run.cluster
          .gateways()
          .forEach(gateway -> IO.println(gateway.name + ":\n" + gateway.running().log()));
      System.exit(1);
    }
    System.exit(0);
  }

  private void rounds(int rounds) {
    cluster.up("--no-local");
    for (String device : DEVICES) {
      devices.put(device, cluster.join(device, cluster.gateway(devices.size() + 1), "--write"));
    }
    load = new Load(cluster, cluster.token("claude"), DEVICES, Load.Clients.BLIND);
    load.awaitEveryPath(cluster.gateways());
    for (int round = 0; round < rounds; round++) {
      var faults = new ArrayList<>(List.of(Fault.values()));
      Collections.shuffle(faults, random);
      faults.forEach(this::inflict);
    }
    load.close();
    IO.println("No promise was broken: " + load.check());
  }

  private void inflict(Fault fault) {
    Member gateway = cluster.gateway(random.nextInt(3) + 1);
    String device = DEVICES.get(random.nextInt(DEVICES.size()));
    List<Member> others =
        cluster.gateways().stream().filter(other -> !other.equals(gateway)).toList();
    String outcome =
        switch (fault) {
          case KILL_GATEWAY ->
              outlast(gateway, others, kill(gateway.running(), gateway::start), false);
          case PAUSE_GATEWAY -> outlast(gateway, others, pause(gateway.running()), true);
          case UNPLUG_GATEWAY -> outlast(gateway, others, network.unplug(gateway.name), true);
          case SEPARATE_GATEWAY_FROM_THE_OTHERS ->
              outlast(
                  gateway,
                  others,
                  network.separate(gateway.name, others.stream().map(other -> other.name).toList()),
                  true);
          case KILL_DEVICE ->
              endure(
                  device,
                  kill(devices.get(device), () -> devices.put(device, cluster.rerun(device))));
          case PAUSE_DEVICE -> endure(device, pause(devices.get(device)));
          case UNPLUG_DEVICE -> endure(device, network.unplug(device));
        };
    IO.println(fault + " " + outcome);
    // As a service manager would, for a gateway that was downed and has exited.
    Machine.eventually()
        .until(
            () -> {
              cluster.gateways().stream()
                  .filter(member -> !member.running().process().isAlive())
                  .forEach(Member::start);
              return cluster.gateways().stream().allMatch(member -> Load.health(member) == 200);
            });
    load.awaitEveryPath(cluster.gateways());
  }

  /**
   * The fault lasts until the other gateways serve every device again, and have downed this one.
   */
  private String outlast(
      Member gateway, List<Member> others, Runnable mend, boolean exitsByItself) {
    Map<Member, Long> before =
        others.stream().collect(Collectors.toMap(other -> other, FaultRun::downings));
    Duration resumed = load.awaitEveryPath(others);
    assertThat(resumed).as("the time until calls resumed").isLessThan(RESUME_LIMIT);
    if (exitsByItself) {
      Machine.eventually()
          .until(() -> others.stream().anyMatch(other -> downings(other) > before.get(other)));
    }
    mend.run();
    if (exitsByItself) {
      assertThat(gateway.running().awaitExit().refusal())
          .contains("The cluster has downed this gateway");
    }
    return "%s: calls resumed after %d ms".formatted(gateway.name, resumed.toMillis());
  }

  private static long downings(Member gateway) {
    return gateway
        .running()
        .log()
        .lines()
        .filter(line -> line.contains("SBR took decision"))
        .count();
  }

  private String endure(String device, Runnable mend) {
    Duration lasts = Duration.ofMillis(random.nextInt(1, MAX_DEVICE_FAULT_MILLIS));
    await().pollDelay(lasts).atMost(Machine.PATIENCE).until(() -> true);
    mend.run();
    return "%s: for %d ms".formatted(device, lasts.toMillis());
  }

  private static Runnable kill(Machine.Running process, Runnable restart) {
    process.kill();
    return restart;
  }

  private static Runnable pause(Machine.Running process) {
    Programs.signal(process.process(), "STOP");
    return () -> Programs.signal(process.process(), "CONT");
  }
}
