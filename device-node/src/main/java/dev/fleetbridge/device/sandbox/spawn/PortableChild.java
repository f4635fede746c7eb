package dev.fleetbridge.device.sandbox.spawn;

import com.pty4j.PtyProcessBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Stream;

/**
 * A process started through the JDK, or through pty4j on a terminal. It serves macOS and Windows.
 */
public final class PortableChild implements Child {
  private final Process process;
  private final Aftermath aftermath;

  private PortableChild(Process process, Aftermath aftermath) {
    this.process = process;
    this.aftermath = aftermath;
  }

  public static Child start(Program program, Aftermath aftermath) throws IOException {
    return new PortableChild(
        program.streams() == Program.Streams.TERMINAL ? onTerminal(program) : onPipes(program),
        aftermath);
  }

  @Override
  public long pid() {
    return process.pid();
  }

  @Override
  public OutputStream input() {
    return process.getOutputStream();
  }

  @Override
  public InputStream output() {
    return process.getInputStream();
  }

  @Override
  public InputStream errors() {
    return process.getErrorStream();
  }

  @Override
  public int awaitEnd() throws IOException {
    int exitCode = process.onExit().join().exitValue();
    aftermath.follow(pid(), exitCode);
    return exitCode;
  }

  /** The JDK has no SIGINT, so this asks the processes to end in the way that it does have. */
  @Override
  public void interrupt() {
    tree().forEach(ProcessHandle::destroy);
  }

  @Override
  public void kill() {
    tree().forEach(ProcessHandle::destroyForcibly);
  }

  private List<ProcessHandle> tree() {
    return ProcessHandle.of(pid()).filter(_ -> process.isAlive()).stream()
        .flatMap(top -> Stream.concat(Stream.of(top), top.descendants()))
        .toList();
  }

  private static Process onPipes(Program program) throws IOException {
    boolean batch = program.streams() == Program.Streams.BATCH;
    var builder =
        new ProcessBuilder(program.argv())
            .directory(program.cwd().toFile())
            .redirectErrorStream(program.streams() == Program.Streams.PIPES);
    builder.environment().clear();
    builder.environment().putAll(program.environment());
    Process process = builder.start();
    if (batch) {
      process.getOutputStream().close();
    }
    return process;
  }

  private static Process onTerminal(Program program) throws IOException {
    return new PtyProcessBuilder(program.argv().toArray(String[]::new))
        .setDirectory(program.cwd().toString())
        .setEnvironment(program.environment())
        .setInitialColumns(TERMINAL_COLUMNS)
        .setInitialRows(TERMINAL_ROWS)
        .setRedirectErrorStream(true)
        .start();
  }
}
