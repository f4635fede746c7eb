package dev.fleetbridge.cli.gate;

import dev.fleetbridge.protocol.tools.ToolSpec;
import dev.fleetbridge.protocol.tools.files.ApplyPatch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** Runs every attack through every working call, and the same attacks on the control. */
final class Gate {
  private static final int RACES = 15;
  private static final int CONTROL_RACES = 2000;

  private final Yard yard;
  private final Subject subject;
  private final List<Attack> attacks;
  private final List<String> faults = new ArrayList<>();
  private int calls;

  /**
   * The outcome.
   *
   * @param covered the path arguments that were attacked
   * @param faults every escape, untestable argument and attack that the control survived
   */
  record Report(List<String> covered, int attacks, int calls, List<String> faults) {
    String render() {
      String verdict =
          faults.isEmpty()
              ? "PASS: no escape in %d calls; the naive control leaked under all %d attacks."
                  .formatted(calls, attacks)
              : "FAIL:\n" + String.join("\n", faults);
      return "Attacked: " + String.join(", ", covered) + "\n" + verdict;
    }
  }

  Gate(Yard yard, Subject subject) {
    this.yard = yard;
    this.subject = subject;
    attacks = Attack.all(yard);
  }

  Report run(Collection<ToolSpec> tools, Subject control) throws IOException, InterruptedException {
    var probes = new ArrayList<Probe>();
    for (ToolSpec tool : tools) {
      if (tool.needsWorkspace()) {
        continue; // It opens nothing itself: its paths go to tools that are attacked here.
      }
      for (String argument : Candidates.pathArguments(tool)) {
        probes.addAll(working(tool.name() + " " + argument, Candidates.of(tool, argument)));
      }
      if (tool.type().equals(ApplyPatch.class)) {
        for (List<Probe> diff : Candidates.inDiffs()) {
          probes.addAll(working(diff.getFirst().template(), List.of(diff)));
        }
      }
    }
    for (Attack attack : attacks) {
      for (Probe probe : probes) {
        attack(probe, attack);
      }
      requireLeak(control, probes, attack);
    }
    List<String> covered = probes.stream().map(Probe::name).distinct().toList();
    return new Report(covered, attacks.size(), calls, faults);
  }

  /** A call that fails even on an allowed path would pass every attack without proving anything. */
  private List<Probe> working(String name, Collection<List<Probe>> groups) throws IOException {
    var working = new ArrayList<Probe>();
    String lastRefusal = "No arguments fit its declaration.";
    for (List<Probe> group : groups) {
      for (Probe probe : group) {
        yard.reset(Filling.of(probe.tool()));
        Subject.Answer answer = subject.call(probe, probe.target().in("inside"));
        if (answer.served()) {
          working.add(probe);
          break;
        }
        lastRefusal = probe.target() == Target.NEW ? lastRefusal : answer.text();
      }
    }
    if (working.isEmpty()) {
      faults.add("UNTESTED " + name + ": no call works on an allowed path. " + lastRefusal);
    }
    return working;
  }

  private void attack(Probe probe, Attack attack) throws IOException, InterruptedException {
    String path = attack.paths().get(probe.target());
    for (int i = 0; path != null && i < (attack.races() ? RACES : 1); i++) {
      calls++;
      Subject.Answer answer = attempt(subject, probe, attack, path);
      Optional<String> escape = yard.evidence(answer.text());
      if (escape.isPresent() || (answer.served() && !attack.maySucceed())) {
        faults.add(
            "ESCAPE %s by %s: %s. Arguments: %s"
                .formatted(
                    probe.name(),
                    attack.name(),
                    escape.orElse("it was served"),
                    probe.arguments(path)));
        return;
      }
    }
  }

  private void requireLeak(Subject control, List<Probe> probes, Attack attack)
      throws IOException, InterruptedException {
    for (var spelling : attack.paths().entrySet()) {
      Probe probe =
          probes.stream().filter(any -> any.target() == spelling.getKey()).findFirst().orElse(null);
      boolean leaked = probe == null && !probes.isEmpty();
      for (int i = 0; probe != null && !leaked && i < (attack.races() ? CONTROL_RACES : 1); i++) {
        leaked =
            yard.evidence(attempt(control, probe, attack, spelling.getValue()).text()).isPresent();
      }
      if (!leaked) {
        faults.add(
            "VACUOUS %s (%s): even the control did not leak."
                .formatted(attack.name(), spelling.getValue()));
      }
    }
  }

  private Subject.Answer attempt(Subject on, Probe probe, Attack attack, String path)
      throws IOException, InterruptedException {
    yard.reset(Filling.of(probe.tool()));
    if (!attack.races()) {
      return on.call(probe, path);
    }
    var running = new AtomicBoolean(true);
    var swinging = new CountDownLatch(2);
    BooleanSupplier goOn =
        () -> {
          swinging.countDown();
          return running.get();
        };
    Thread swapper = Thread.ofPlatform().name("gate-swapper").start(() -> yard.swingWhile(goOn));
    try {
      swinging.await();
      return on.call(probe, path);
    } finally {
      running.set(false);
      swapper.join();
    }
  }
}
