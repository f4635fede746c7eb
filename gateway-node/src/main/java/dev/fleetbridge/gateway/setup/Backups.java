package dev.fleetbridge.gateway.setup;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.gateway.GatewayConfig;
import dev.fleetbridge.gateway.cluster.ClusterKeys;
import dev.fleetbridge.gateway.cluster.Membership;
import dev.fleetbridge.gateway.store.Gateways;
import dev.fleetbridge.gateway.store.Snapshot;
import dev.fleetbridge.gateway.store.Store;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.NodeLock;
import dev.fleetbridge.runtime.config.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Saves a gateway's database, keys and config, and puts them back. */
public record Backups(Home home) {
  /**
   * What a restore did.
   *
   * @param replaced the folder that holds what was there before, if anything was
   */
  public record Restored(Instant madeAt, @Nullable Path replaced) {}

  /** The gateway may be running: the database is read in one transaction. */
  public void save(Path file) throws IOException {
    if (!home.hasGateway()) {
      throw new Refusal(
          ErrorCode.NOT_FOUND,
          "No gateway has run from " + home.folder() + ".",
          "Set " + Home.VARIABLE + " to the gateway's folder.");
    }
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw new Refusal(ErrorCode.ALREADY_EXISTS, file + " exists already.", "Name a new file.");
    }
    SharedFolders.refuseInside(home, file);
    try (Store store = GatewayYaml.of(home).config().openStore(home)) {
      Archive.of(home, Snapshot.of(store).withoutWhatIsGoodOnce()).write(file);
    }
  }

  /**
   * Everything is unpacked and checked in a folder of its own before anything is replaced.
   *
   * @param database where a cluster's database is now, if not where it was
   */
  public Restored restore(Path file, boolean replace, @Nullable String database)
      throws IOException {
    Archive archive = Archive.read(file);
    try (var _ = NodeLock.acquire(home, "gateway");
        var _ = NodeLock.acquire(home, "device")) {
      if (!replace && !present(home).isEmpty()) {
        throw occupied(home.folder() + " holds " + String.join(", ", present(home)));
      }
      var draft = new Home(Files.createTempDirectory(home.folder(), "restoring-"));
      var replaced = new Home(home.folder().resolve("replaced-" + System.currentTimeMillis()));
      try {
        archive.unpackFiles(draft);
        fillDatabase(archive, configIn(draft, database), draft, replace ? replaced : null);
        move(home, replaced);
        move(draft, home);
      } finally {
        PrivateFiles.deleteTree(draft.folder());
      }
      return new Restored(
          archive.madeAt(), Files.exists(replaced.folder()) ? replaced.folder() : null);
    }
  }

  private static GatewayConfig configIn(Home draft, @Nullable String database) throws IOException {
    GatewayYaml yaml = GatewayYaml.of(draft);
    if (yaml.config().cluster() != null) {
      // Keeps a password that the environment gives.
      ClusterKeys.load(draft).save(draft);
    } else if (database != null) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "This is a backup of a single gateway, so --database does not apply.",
          "Restore it, then run `fleetbridge cluster init`.");
    }
    GatewayConfig config = yaml.set("cluster", "database", database).config();
    if (database != null) {
      yaml.save();
    }
    return config;
  }

  private void fillDatabase(
      Archive archive, GatewayConfig config, Home draft, @Nullable Home replaced)
      throws IOException {
    try (Store store = config.cluster() == null ? Store.open(draft) : config.openStore(draft)) {
      Snapshot before = Snapshot.of(store);
      if (!before.isEmpty()) {
        if (replaced == null) {
          throw occupied("The PostgreSQL database holds a fleet");
        }
        if (Membership.anyRuns(new Gateways(store))) {
          throw new Refusal(
              ErrorCode.ALREADY_RUNNING,
              "A gateway is running on that database. Nothing was changed.",
              "Stop every gateway first. To replace just one, use `fleetbridge cluster prepare`.");
        }
        Archive.of(home, before.withoutWhatIsGoodOnce())
            .write(PrivateFiles.createFolder(replaced.folder()).resolve("backup.json.gz"));
      }
      archive.database().writeTo(store);
    }
  }

  private static List<String> present(Home home) throws IOException {
    Stream<String> sqlite =
        Stream.of("", "-wal", "-shm")
            .map(ending -> home.database().getFileName() + ending)
            .filter(name -> Files.exists(home.folder().resolve(name)));
    return Stream.concat(Archive.stateFiles(home).stream(), sqlite).toList();
  }

  private static void move(Home from, Home to) throws IOException {
    for (String name : present(from)) {
      Path target = to.folder().resolve(name);
      PrivateFiles.createFolder(to.folder());
      Path folder = PrivateFiles.createFolder(requireNonNull(target.getParent()));
      Files.move(from.folder().resolve(name), target);
      PrivateFiles.syncFolder(folder);
    }
  }

  private static Refusal occupied(String what) {
    return new Refusal(
        ErrorCode.ALREADY_EXISTS,
        what + ". Nothing was changed.",
        "Add --replace to put the backup in its place. What it replaces is kept.");
  }
}
