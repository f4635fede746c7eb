package dev.fleetbridge.bench.systems;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An X server with one window. Only this network namespace can reach it. */
public final class Desktop {
  public static final String TITLE = "Reminder";

  /** With no window manager, this does its job of naming the visible windows. */
  private static final String SHOW =
      "id=$(xwininfo -name %s | grep -om1 '0x[0-9a-f]*') && xprop -root -f _NET_CLIENT_LIST_STACKING 32x -set _NET_CLIENT_LIST_STACKING $id && echo shown"
          .formatted(TITLE);

  private Desktop() {}

  /** Returns the variables that lead a program to it. It needs xvfb and x11-utils. */
  public static Map<String, String> start(Lab lab) throws Exception {
    Path number = lab.folder("desktop").resolve("display");
    Program server =
        lab.start(
            lab.command(
                    Map.of(),
                    List.of("Xvfb -displayfd 1 -nolisten tcp -nolisten unix -noreset".split(" ")))
                .redirectOutput(number.toFile()));
    server.await("Xvfb", () -> Files.readString(number).endsWith("\n"));
    String display = ":" + Files.readString(number).strip();
    // xprop can set only a number, and shows one as a window's id only when told to.
    Path formats =
        Files.writeString(number.resolveSibling("formats"), "_NET_CLIENT_LIST_STACKING 32x\n");
    Map<String, String> variables = Map.of("DISPLAY", display, "XPROPFORMATS", formats.toString());
    lab.serve(lab.command(variables, List.of("xmessage", "-title", TITLE, "Hello")))
        .await(
            "a window",
            () ->
                lab.run(lab.command(variables, List.of("sh", "-c", SHOW)), Set.of(0, 1))
                    .text()
                    .contains("shown"));
    return variables;
  }
}
