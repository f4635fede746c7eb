package dev.fleetbridge.device.sandbox.spawn;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.fleetbridge.device.linux.Flags;
import dev.fleetbridge.device.linux.Syscall;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Both sides of a child's standard streams. */
final class Stdio {
  private static final long UNLOCK_TERMINAL = 0x40045431L;
  private static final long TERMINAL_NUMBER = 0x80045430L;
  private static final long SET_WINDOW_SIZE = 0x5414;
  private static final int DUPLICATE_CLOSE_ON_EXEC = 1030;

  /** The child's standard input, output and errors. */
  final List<Descriptor> childEnds = new ArrayList<>();

  OutputStream input = OutputStream.nullOutputStream();
  InputStream output = InputStream.nullInputStream();
  InputStream errors = InputStream.nullInputStream();
  @Nullable String terminal;
  String emptyInput = "/dev/null";

  void open(Program.Streams streams) throws IOException {
    switch (streams) {
      case BATCH, SCRIPT -> {
        childEnds.add(
            streams == Program.Streams.BATCH ? Descriptor.open(emptyInput, 0) : pipeToChild());
        output = pipeFromChild();
        errors = pipeFromChild();
      }
      case PIPES -> {
        childEnds.add(pipeToChild());
        output = pipeFromChild();
        childEnds.add(childEnds.getLast());
      }
      case TERMINAL -> openTerminal();
    }
  }

  void closeOwnEnds() throws IOException {
    input.close();
    output.close();
    errors.close();
  }

  private Descriptor pipeToChild() throws IOException {
    Descriptor.Pipe pipe = Descriptor.pipe();
    input = pipe.writing().asOutput();
    return pipe.reading();
  }

  private InputStream pipeFromChild() throws IOException {
    Descriptor.Pipe pipe = Descriptor.pipe();
    childEnds.add(pipe.writing());
    return pipe.reading().asInput();
  }

  private void openTerminal() throws IOException {
    int flags = Flags.O_RDWR | Flags.O_NOCTTY;
    Descriptor master = Descriptor.open("/dev/ptmx", flags);
    output = master.asInput();
    input =
        Descriptor.of(Syscall.FCNTL.call(master.number(), DUPLICATE_CLOSE_ON_EXEC, 0), "dup")
            .asOutput();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment number = arena.allocate(JAVA_INT);
      control(master, UNLOCK_TERMINAL, number);
      control(master, TERMINAL_NUMBER, number);
      short[] size = {Child.TERMINAL_ROWS, Child.TERMINAL_COLUMNS, 0, 0};
      control(master, SET_WINDOW_SIZE, arena.allocateFrom(JAVA_SHORT, size));
      terminal = "/dev/pts/" + number.get(JAVA_INT, 0);
    }
    childEnds.addAll(Collections.nCopies(3, Descriptor.open(terminal, flags)));
  }

  private static void control(Descriptor master, long request, MemorySegment argument)
      throws IOException {
    Descriptor.check(
        Syscall.IOCTL.call(master.number(), request, argument.address()), "Setting up a terminal");
  }
}
