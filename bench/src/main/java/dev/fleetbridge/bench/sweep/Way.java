package dev.fleetbridge.bench.sweep;

import dev.fleetbridge.bench.client.Caller;
import dev.fleetbridge.bench.measuring.Sample;
import java.util.List;
import java.util.Map;

/**
 * One interface, and its credential's desks for inputs of the usual size and of ten times that.
 *
 * @param calls how many calls are timed on each size
 * @param barred the tools that cannot work through it, each with the reason
 */
public record Way(
    String name, Caller caller, List<Desk> desks, int calls, Map<String, String> barred) {
  double medianMillis(Case each) throws Exception {
    var times = new Sample.Recorder();
    for (int i = 0; i < calls; i++) {
      times.add(caller.call(each.next().call()).nanos());
    }
    return times.finish().medianMillis();
  }
}
