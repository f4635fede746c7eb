package dev.fleetbridge.cli.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** What callers were told about appends with unique ids, checked against what the files hold. */
final class Appends {
  /** What a caller may conclude from an answer. */
  enum Told {
    DONE,
    NOT_RUN,
    UNKNOWN
  }

  private final Map<String, Told> byId = new ConcurrentHashMap<>();

  void note(String id, Told told) {
    byId.put(id, told);
  }

  long count(Told told) {
    return byId.values().stream().filter(told::equals).count();
  }

  /** Every broken promise, given the lines of all the files. */
  List<String> violations(List<String> lines) {
    Map<String, Long> applied =
        lines.stream().collect(Collectors.groupingBy(line -> line, Collectors.counting()));
    var found = new ArrayList<String>();
    applied.forEach(
        (id, times) -> {
          if (times > 1) {
            found.add(id + " was applied " + times + " times");
          }
          if (!byId.containsKey(id)) {
            found.add(id + " was never sent");
          }
        });
    byId.forEach(
        (id, told) -> {
          if (told == Told.DONE && !applied.containsKey(id)) {
            found.add(id + " was acknowledged and lost");
          } else if (told == Told.NOT_RUN && applied.containsKey(id)) {
            found.add(id + " was reported not run, and ran");
          }
        });
    return found;
  }
}
