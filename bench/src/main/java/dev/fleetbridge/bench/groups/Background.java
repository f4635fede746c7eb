package dev.fleetbridge.bench.groups;

import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Work that goes on beside a measurement. */
final class Background {
  private Background() {}

  static <T> Future<T> start(Callable<T> work) {
    var task = new FutureTask<>(work);
    Thread.ofPlatform().daemon().start(task);
    return task;
  }
}
