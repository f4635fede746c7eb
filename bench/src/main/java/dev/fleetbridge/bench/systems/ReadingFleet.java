package dev.fleetbridge.bench.systems;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.inputs.Texts;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A gateway and a remote device that share one folder of small files. */
public record ReadingFleet(Fleet fleet, Program device, Path root, List<Texts.TextFile> files) {
  public static ReadingFleet start(Lab lab, long seed) throws Exception {
    return start(lab, seed, root -> List.of("--root", root));
  }

  /** Only the remote device shares the folder, with these flags besides. */
  public static ReadingFleet remoteOnly(Lab lab, long seed, String... flags) throws Exception {
    return start(lab, seed, _ -> List.of("--no-local"), flags);
  }

  private static ReadingFleet start(
      Lab lab, long seed, Function<Path, List<Object>> gatewayFlags, String... deviceFlags)
      throws Exception {
    Path root = lab.folder("root");
    List<Texts.TextFile> files = new Texts(seed).smallFiles(root);
    var fleet = new Fleet(lab);
    fleet.up(Map.of(), gatewayFlags.apply(root).toArray());
    Object[] flags = Stream.concat(Stream.of("--root", root), Stream.of(deviceFlags)).toArray();
    return new ReadingFleet(fleet, fleet.enrol(Map.of(), flags), root, files);
  }

  public Supplier<Call> reads(String from) {
    return Texts.reads(files, from);
  }
}
