package dev.fleetbridge.bench.systems;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.inputs.Texts;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A gateway and a remote device that both share one folder of small files. */
public record ReadingFleet(Fleet fleet, Program device, Path root, List<Texts.TextFile> files) {
  public static ReadingFleet start(Lab lab, long seed) throws Exception {
    Path root = lab.folder("root");
    List<Texts.TextFile> files = new Texts(seed).smallFiles(root);
    var fleet = new Fleet(lab);
    fleet.up(Map.of(), "--root", root);
    return new ReadingFleet(fleet, fleet.enrol(Map.of(), "--root", root), root, files);
  }

  public Supplier<Call> reads(String from) {
    return Texts.reads(files, from);
  }
}
