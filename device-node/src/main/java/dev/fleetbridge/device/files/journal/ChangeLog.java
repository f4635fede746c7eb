package dev.fleetbridge.device.files.journal;

import dev.fleetbridge.device.disk.OpenFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;

/** The log of a running change. It waits for the disk on other threads, while the steps go on. */
record ChangeLog(ChangeFile change, Executor background) implements Step.Log {
  @Override
  public Step.Pending save(Content saved) throws IOException {
    change.save(saved);
    var synced = CompletableFuture.runAsync(this::sync, background);
    return () -> {
      try {
        synced.join();
      } catch (CompletionException e) {
        throw new IOException(e.getMessage(), e);
      }
    };
  }

  /**
   * The last close frees the file's blocks, which can take longer than a sync. Closes cannot pile
   * up, since the next step's sync queues behind them.
   */
  @Override
  public void release(OpenFile replaced) {
    background.execute(replaced::close);
  }

  private void sync() {
    try {
      change.sync();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
