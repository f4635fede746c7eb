package dev.fleetbridge.device.search;

import dev.fleetbridge.device.search.scanning.Findings;
import dev.fleetbridge.device.search.scanning.Lane;
import dev.fleetbridge.device.search.scanning.Task;
import dev.fleetbridge.protocol.tools.search.SearchStatus;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A search's unfinished tasks, in the order of their results. Lanes finish them in any order, and
 * findings wait until everything before them is in. So results are the same however many lanes run,
 * and a task can be run again after a restart without doubling any.
 */
final class Agenda {
  private final Search search;
  private final Set<String> skipped = ConcurrentHashMap.newKeySet();
  private final Item head = new Item(_ -> new Task.Done());
  private int idleLanes;
  private long heldMatches;
  private long heldWeight;

  /** A task's place in the order. */
  static final class Item {
    private final Task task;
    private Item previous = this;
    private Item next = this;
    private @Nullable Lane owner;

    /** What finished tasks between this one and the next have found. */
    private Findings held = new Findings();

    private Item(Task task) {
      this.task = task;
    }

    Task task() {
      return task;
    }
  }

  Agenda(Search search, Task first) {
    this.search = search;
    insertAfter(head, first);
  }

  /** The paths that made an earlier attempt stall. */
  Set<String> skipped() {
    return skipped;
  }

  /** Waits for the earliest free task. Null once the lane has nothing more to do. */
  synchronized @Nullable Item claim(Lane lane) throws InterruptedException {
    while (search.isRunning() && !lane.isAbandoned()) {
      Item item = head.next;
      while (item != head && item.owner != null && !item.owner.isAbandoned()) {
        item = item.next;
      }
      if (item != head && (item == head.next || mayRunAhead())) {
        item.owner = lane;
        return item;
      }
      idleLanes++;
      wait();
      idleLanes--;
    }
    return null;
  }

  /** Puts the task's findings and the tasks that follow from it in its place. */
  synchronized void finish(Item item, Lane lane, Task.Done done) {
    if (lane.isAbandoned()) {
      return;
    }
    Item last = item.previous;
    last.next = item.next;
    item.next.previous = last;
    countHeld(item.held, -1);
    deliver(last, done.findings());
    for (Task task : done.next()) {
      last = insertAfter(last, task);
    }
    deliver(last, item.held);
    if (head.next == head) {
      search.end(SearchStatus.COMPLETED);
    }
    if (idleLanes > 0) {
      notifyAll();
    }
  }

  /** Ends these lanes. Whatever they still produce is ignored, and their tasks are free again. */
  synchronized void abandon(List<Lane> lanes) {
    lanes.forEach(Lane::abandon);
    notifyAll();
  }

  private void deliver(Item behind, Findings findings) {
    if (behind == head) {
      search.append(findings);
    } else {
      behind.held.addAll(findings);
      countHeld(findings, 1);
    }
  }

  /** Running ahead of a slow task is no use once enough is waiting to fill the search. */
  private boolean mayRunAhead() {
    return heldMatches <= search.call().maxResults() && heldWeight <= Findings.MAX_WEIGHT;
  }

  private void countHeld(Findings findings, int sign) {
    heldMatches += sign * (long) findings.matches().size();
    heldWeight += sign * findings.weight();
  }

  private static Item insertAfter(Item previous, Task task) {
    var item = new Item(task);
    item.previous = previous;
    item.next = previous.next;
    previous.next.previous = item;
    previous.next = item;
    return item;
  }
}
