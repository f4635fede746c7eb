package dev.fleetbridge.gateway.http.tcp;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;

/**
 * Work that waits for one thread, in a queue for each party. So a party with a thousand busy
 * connections delays another by one turn, and not by a thousand requests.
 */
final class Turns {
  static final int TASKS_PER_TURN = 32;

  private final Map<String, Queue<Runnable>> waiting = new HashMap<>();
  private final Queue<String> order = new ArrayDeque<>();

  void add(String party, Runnable task) {
    Queue<Runnable> tasks = waiting.computeIfAbsent(party, _ -> new ArrayDeque<>());
    if (tasks.isEmpty()) {
      order.add(party);
    }
    tasks.add(task);
  }

  boolean isEmpty() {
    return order.isEmpty();
  }

  /** Gives each party that waits now one turn. A task that throws costs no other its place. */
  void runRound() {
    for (int parties = order.size(); parties > 0; parties--) {
      String party = order.remove();
      Queue<Runnable> tasks = requireNonNull(waiting.get(party));
      try {
        for (int left = Math.min(tasks.size(), TASKS_PER_TURN); left > 0; left--) {
          tasks.remove().run();
        }
      } finally {
        if (tasks.isEmpty()) {
          waiting.remove(party);
        } else {
          order.add(party);
        }
      }
    }
  }
}
