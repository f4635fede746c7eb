package dev.fleetbridge.device.sandbox.broker;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** What a command's caller should hear of. Past a few, notes are dropped. Any thread may use it. */
public final class Notes {
  private static final int MOST = 10;

  private final BlockingQueue<String> sentences = new ArrayBlockingQueue<>(MOST);

  public Notes() {}

  public void add(String sentence) {
    var _ = sentences.contains(sentence) || sentences.offer(sentence);
  }

  public List<String> take() {
    var taken = new ArrayList<String>();
    sentences.drainTo(taken);
    return taken;
  }
}
