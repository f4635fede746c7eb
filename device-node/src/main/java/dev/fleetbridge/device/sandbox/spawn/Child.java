package dev.fleetbridge.device.sandbox.spawn;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** A started process, with everything that it starts. Whoever uses a stream closes it. */
public interface Child {
  int TERMINAL_COLUMNS = 200;
  int TERMINAL_ROWS = 50;

  long pid();

  OutputStream input();

  InputStream output();

  /** Empty unless errors have a pipe of their own. */
  InputStream errors();

  /**
   * Waits for the process, then ends whatever it left running.
   *
   * @return its exit code, which is 128 plus the number of a signal that ended it
   */
  int awaitEnd() throws IOException;

  /** Does for a process on pipes what Ctrl-C does on a terminal. */
  void interrupt();

  void kill();

  /** What is left to do once the process itself has exited. */
  interface Aftermath {
    void follow(long pid, int exitCode) throws IOException;
  }
}
