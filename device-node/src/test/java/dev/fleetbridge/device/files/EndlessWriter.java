package dev.fleetbridge.device.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.calls.TestJobs;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.Disk;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.protocol.tools.files.ApplyPatch;
import dev.fleetbridge.protocol.tools.files.ApplyPatch.Op;
import dev.fleetbridge.protocol.tools.files.ApplyPatch.Operation;
import dev.fleetbridge.protocol.tools.files.FileTool;
import dev.fleetbridge.protocol.tools.files.MoveFile;
import dev.fleetbridge.protocol.tools.files.WriteFile;
import dev.fleetbridge.protocol.tools.files.WriteFile.Mode;
import dev.fleetbridge.runtime.config.Home;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.ForkJoinPool;

/**
 * The process that {@link CrashTest} kills. It prints each generation that it was told is done. It
 * runs the file tools without an actor system, whose start would be most of the test's time.
 */
final class EndlessWriter {
  static final int BLOCK = 200_000;

  private EndlessWriter() {}

  static String content(int generation) {
    return "%09d\n".formatted(generation).repeat(BLOCK / 10);
  }

  /** Takes the base folder, the first generation and the last. */
  public static void main(String[] arguments) throws Exception {
    Path root = Path.of(arguments[0], "root");
    FileTools tools = toolsOn(root);
    int last = Integer.parseInt(arguments[2]);
    for (int generation = Integer.parseInt(arguments[1]); generation <= last; generation++) {
      String content = content(generation);
      run(tools, patchTo(generation, content));
      System.out.println(generation);
      run(tools, new WriteFile("whole", content, Mode.REWRITE, null, null));
      run(tools, new WriteFile("log", content, Mode.APPEND, null, null));
      boolean isHere = Files.exists(root.resolve("tree"));
      run(tools, isHere ? new MoveFile("tree", "usb/tree") : new MoveFile("usb/tree", "tree"));
    }
  }

  private static FileTools toolsOn(Path root) {
    String json = "{\"filesystem\": {\"writable_roots\": [\"" + root + "\"]}}";
    DevicePolicy policy = Shapes.read(DevicePolicy.class, Json.parse(json.getBytes(UTF_8)));
    var settings =
        new DeviceSettings("test", policy, new Home(root.resolveSibling("home")), List.of());
    return new FileTools(
        settings,
        new Roots(settings, Disk.best()),
        InstantSource.system(),
        ForkJoinPool.commonPool());
  }

  private static ApplyPatch patchTo(int generation, String content) {
    List<Operation> operations =
        List.of(
            new Operation(Op.UPDATE, "a", content, null, null, false),
            new Operation(
                Op.RENAME, "token" + (generation - 1), null, null, "token" + generation, false),
            new Operation(Op.DELETE, "b", null, null, null, false),
            new Operation(Op.CREATE, "b", content, null, null, false));
    return new ApplyPatch(null, operations, null, false);
  }

  private static void run(FileTools tools, FileTool call) throws Exception {
    tools.run(call, TestJobs.unrestricted());
  }
}
