package dev.fleetbridge.gateway.store;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.PrivateFiles;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;

/** The database, migrated to this version's schema. Every method blocks. */
public final class Store implements AutoCloseable {
  /** The number of the newest file in db/migration. */
  static final int SCHEMA_VERSION = 5;

  private static final Duration WRITE_WAIT = Duration.ofSeconds(10);

  private final Database database;

  /** Writers queue here, so that a crowd of them never stands in front of a reader. */
  private final ReentrantLock writing = new ReentrantLock(true);

  /** The SQLite database in this home. */
  public static Store open(Home home) throws IOException {
    PrivateFiles.createFolder(home.folder());
    try {
      return migrated(new SqliteDatabase(home.database()));
    } catch (SQLException | JdbiException e) {
      throw unavailable(e, SqliteDatabase.REMEDY);
    }
  }

  public static Store open(PostgresUrl url, String password) {
    try {
      return migrated(new PostgresDatabase(url, password));
    } catch (SQLException e) {
      throw unavailable(e, PostgresDatabase.REMEDY);
    }
  }

  private Store(Database database) {
    this.database = database;
  }

  /** Flyway takes long to load, so it runs only when there is something to migrate. */
  private static Store migrated(Database database) {
    var store = new Store(database);
    try {
      int version = store.read(Store::schemaVersion);
      if (version > SCHEMA_VERSION) {
        throw new Refusal(
            ErrorCode.VERSION_MISMATCH,
            "A newer Fleetbridge wrote this gateway's database.",
            "Upgrade this one. The database was not changed.");
      }
      if (version < SCHEMA_VERSION) {
        migrate(database);
      }
      return store;
    } catch (RuntimeException failure) {
      store.close();
      throw failure;
    }
  }

  private static void migrate(Database database) {
    try {
      Flyway.configure(Store.class.getClassLoader())
          .dataSource(database.forMigrations())
          .load()
          .migrate();
    } catch (FlywayException e) {
      throw new Refusal(
          ErrorCode.STORE_UNAVAILABLE,
          "The database's tables cannot be made: " + e.getMessage(),
          "Fleetbridge needs a database of its own, in which its user may create tables.");
    }
  }

  private static int schemaVersion(Handle database) {
    boolean migratedBefore =
        database
            .queryMetadata(
                metadata ->
                    metadata.getTables(
                        null, metadata.getConnection().getSchema(), "flyway_schema_history", null))
            .map((_, _) -> true)
            .findFirst()
            .isPresent();
    return !migratedBefore
        ? 0
        : database
            .createQuery(
                "SELECT COALESCE(MAX(CAST(version AS INTEGER)), 0) FROM flyway_schema_history WHERE success")
            .mapTo(int.class)
            .one();
  }

  /** Each statement commits by itself. */
  public <T> T read(Function<Handle, T> query) {
    try {
      return database.with(query);
    } catch (JdbiException e) {
      throw unavailable(e, database.remedy());
    }
  }

  /** As {@link #read}, for a constant query of one number that every change waits for. */
  public long number(String query) {
    try {
      return database.number(query);
    } catch (SQLException | JdbiException e) {
      throw unavailable(e, database.remedy());
    }
  }

  /** As {@link #read}, for writes that must outlast this process but that a power cut may undo. */
  public <T> T jot(Function<Handle, T> work) {
    try {
      return database.withoutFlush(work);
    } catch (JdbiException e) {
      throw unavailable(e, database.remedy());
    }
  }

  /** Transactions run one after another across all gateways, since each locks the same row. */
  public <T> T transact(Function<Handle, T> work) {
    return transact(0, work);
  }

  /** A transaction on what a {@link Directory} holds, which every one of them then notices. */
  public <T> T revise(Function<Handle, T> work) {
    return transact(1, work);
  }

  private <T> T transact(int revisions, Function<Handle, T> work) {
    lock(writing, WRITE_WAIT);
    try {
      return read(
          connection ->
              connection.inTransaction(
                  transaction -> {
                    transaction.execute("UPDATE revision SET counter = counter + ?", revisions);
                    return work.apply(transaction);
                  }));
    } finally {
      writing.unlock();
    }
  }

  /** Takes a lock that is held across the database's work, or refuses. */
  void lock(ReentrantLock lock, Duration limit) {
    try {
      if (!lock.tryLock(limit.toMillis(), TimeUnit.MILLISECONDS)) {
        throw silent();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw silent();
    }
  }

  Refusal silent() {
    return unavailable(new TimeoutException("it is not answering"), database.remedy());
  }

  long revision() {
    return number("SELECT counter FROM revision");
  }

  /** Jdbi's own message lists a statement's arguments, so the driver's is shown. */
  private static Refusal unavailable(Exception cause, String remedy) {
    Throwable reason =
        cause instanceof JdbiException ? requireNonNullElse(cause.getCause(), cause) : cause;
    return new Refusal(
        ErrorCode.STORE_UNAVAILABLE,
        "The gateway's database cannot be used, so nothing ran: " + reason.getMessage(),
        remedy);
  }

  @Override
  public void close() {
    database.close();
  }
}
