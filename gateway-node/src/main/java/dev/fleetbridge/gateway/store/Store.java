package dev.fleetbridge.gateway.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** The SQLite database, migrated to this version's schema. Every method blocks. */
public final class Store implements AutoCloseable {
  /** The number of the newest file in db/migration. */
  static final int SCHEMA_VERSION = 1;

  private static final int BUSY_MILLIS = 5000;

  private final Handle handle;
  private final ReentrantLock lock = new ReentrantLock();

  public static Store open(Home home) throws IOException {
    PrivateFiles.createFolder(home.folder());
    Path file = home.database();
    if (Files.notExists(file)) {
      // SQLite gives its journal the mode of the database.
      Files.write(file, new byte[0], StandardOpenOption.CREATE, StandardOpenOption.APPEND);
      PrivateFiles.restrictFile(file);
    }
    var settings = new SQLiteConfig();
    settings.setJournalMode(SQLiteConfig.JournalMode.WAL);
    settings.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    settings.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
    settings.setBusyTimeout(BUSY_MILLIS);
    settings.enforceForeignKeys(true);
    var source = new SQLiteDataSource(settings);
    source.setUrl("jdbc:sqlite:" + file.toUri());
    try {
      var store = new Store(Jdbi.open(source.getConnection()));
      store.migrate(source, file);
      return store;
    } catch (SQLException | JdbiException e) {
      throw unavailable(e);
    }
  }

  private Store(Handle handle) {
    this.handle = handle;
  }

  /** Flyway takes long to load, so it runs only when there is something to migrate. */
  private void migrate(SQLiteDataSource source, Path file) {
    boolean migratedBefore =
        handle
            .createQuery("SELECT 1 FROM sqlite_master WHERE name = 'flyway_schema_history'")
            .mapTo(int.class)
            .findOne()
            .isPresent();
    int version =
        !migratedBefore
            ? 0
            : handle
                .createQuery(
                    "SELECT COALESCE(MAX(CAST(version AS INTEGER)), 0) FROM flyway_schema_history WHERE success")
                .mapTo(int.class)
                .one();
    if (version > SCHEMA_VERSION) {
      handle.close();
      throw new Refusal(
          ErrorCode.VERSION_MISMATCH,
          "A newer Fleetbridge wrote " + file + ".",
          "Upgrade this one. The database was not changed.");
    }
    if (version < SCHEMA_VERSION) {
      Flyway.configure(Store.class.getClassLoader()).dataSource(source).load().migrate();
    }
  }

  public <T> T read(Function<Handle, T> query) {
    lock.lock();
    try {
      return query.apply(handle);
    } catch (JdbiException e) {
      throw unavailable(e);
    } finally {
      lock.unlock();
    }
  }

  public <T> T transact(Function<Handle, T> work) {
    return read(database -> database.inTransaction(work::apply));
  }

  /** A transaction on tokens or devices, which every {@link Directory} then notices. */
  <T> T revise(Function<Handle, T> work) {
    return transact(
        database -> {
          database.execute("UPDATE revision SET counter = counter + 1");
          return work.apply(database);
        });
  }

  long revision() {
    return read(
        database -> database.createQuery("SELECT counter FROM revision").mapTo(long.class).one());
  }

  public static String toColumn(Object value) {
    return new String(Json.bytes(value), UTF_8);
  }

  public static <T> T fromColumn(String json, Class<T> record) {
    return Shapes.read(record, Json.parse(json.getBytes(UTF_8)));
  }

  private static Refusal unavailable(Exception cause) {
    Throwable reason =
        cause instanceof JdbiException ? requireNonNullElse(cause.getCause(), cause) : cause;
    return new Refusal(
        ErrorCode.STORE_UNAVAILABLE,
        "The gateway's database cannot be used, so nothing ran: " + reason.getMessage(),
        "The owner must free disk space, or restore gateway.db from a backup.");
  }

  @Override
  public void close() {
    read(
        database -> {
          database.close();
          return true;
        });
  }
}
