package dev.fleetbridge.device.browser;

import java.util.Map;
import java.util.Optional;

/** Which caller has which tab, and what each last saw. The least recently used are forgotten. */
final class TabBook {
  private static final int MAX_TABS = 10_000;
  private static final int MAX_CALLERS = 10_000;
  private static final int MAX_SEEN = 16;

  private record Sight(String caller, int tab) {}

  private final Map<Integer, String> owners = Recent.map(MAX_TABS);
  private final Map<String, Integer> working = Recent.map(MAX_CALLERS);
  private final Map<Sight, PageView> seen = Recent.map(MAX_SEEN);

  /** A tab that the person drags out of the group is theirs again. */
  synchronized Optional<String> ownerOf(TabFacts tab) {
    if (!tab.inGroup()) {
      owners.remove(tab.id());
    }
    return Optional.ofNullable(owners.get(tab.id()));
  }

  /** Gives the tab to the caller unless another has it, and returns who has it now. */
  synchronized String claim(int tab, String caller) {
    return owners.computeIfAbsent(tab, _ -> caller);
  }

  synchronized Optional<Integer> workingTab(String caller) {
    return Optional.ofNullable(working.get(caller));
  }

  synchronized void workIn(int tab, String caller) {
    working.put(caller, tab);
  }

  synchronized void closed(int tab) {
    owners.remove(tab);
    working.values().removeIf(any -> any == tab);
    seen.keySet().removeIf(sight -> sight.tab() == tab);
  }

  /** Keeps a snapshot, and returns the one before it. */
  synchronized Optional<PageView> saw(String caller, int tab, PageView snapshot) {
    return Optional.ofNullable(seen.put(new Sight(caller, tab), snapshot));
  }
}
