package dev.fleetbridge.bench.sweep;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Caller;
import dev.fleetbridge.bench.client.Check;
import dev.fleetbridge.bench.inputs.Texts;
import dev.fleetbridge.bench.systems.FullFleet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** One caller's folder on the device, in which cases of one size make their inputs. */
public final class Desk {
  private final FullFleet fleet;
  private final Caller helper;
  private final Path base;
  private final int scale;
  private final Texts texts;
  private long made;

  /**
   * @param helper makes the calls that set a case up, with the credential that will make the case's
   * @param scale 1 for inputs of the usual size
   */
  public Desk(FullFleet fleet, Caller helper, String name, int scale, long seed)
      throws IOException {
    this.fleet = fleet;
    this.helper = helper;
    this.scale = scale;
    base = Files.createDirectory(fleet.root().resolve(name));
    texts = new Texts(seed);
  }

  FullFleet fleet() {
    return fleet;
  }

  Path base() {
    return base;
  }

  Texts texts() {
    return texts;
  }

  int scaled(int usual) {
    return usual * scale;
  }

  /** A number that it has not given before. */
  long unique() {
    return ++made;
  }

  /** An empty folder with a new name, in place of the last. */
  Path fresh() throws IOException {
    try (Stream<Path> old = Files.walk(base)) {
      for (Path path : old.skip(1).toList().reversed()) {
        Files.delete(path);
      }
    }
    return Files.createDirectory(base.resolve("input-" + unique()));
  }

  String call(Call call) throws IOException, InterruptedException {
    return helper.call(call).text();
  }

  /** For a call whose effect shows only in the reply to another. */
  Check confirmedBy(Call witness) {
    return _ -> {
      try {
        call(witness);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IOException(e);
      }
    };
  }

  /** The id with this name in the reply to the call. */
  String idFrom(Call call, String name) throws IOException, InterruptedException {
    return Case.idIn(call(call), name);
  }

  /** Makes a call that needs approval, and has the owner give it. */
  Call approved(Call call) throws IOException, InterruptedException {
    String id = Case.idIn(helper.refusal(call, "APPROVAL_REQUIRED"), "Approval id:");
    fleet.fleet().run(List.of("approve", id));
    return call;
  }
}
