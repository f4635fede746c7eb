package dev.fleetbridge.gateway.store;

import dev.fleetbridge.runtime.config.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** A single gateway's database: one file, one connection. */
final class SqliteDatabase implements Database {
  static final String REMEDY = "The owner must free disk space, or run `fleetbridge restore`.";
  private static final int BUSY_MILLIS = 5000;

  private final SQLiteDataSource source;
  private final Handle handle;
  private final ReentrantLock lock = new ReentrantLock();

  /** By their text. They close with the connection. */
  private final Map<String, PreparedStatement> prepared = new HashMap<>();

  /** The connection's setting. Changing it costs as much as a small statement. */
  private boolean flushes = true;

  SqliteDatabase(Path file) throws IOException, SQLException {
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
    source = new SQLiteDataSource(settings);
    source.setUrl("jdbc:sqlite:" + file.toUri());
    handle = Jdbi.open(source.getConnection());
  }

  @Override
  public <T> T with(Function<Handle, T> work) {
    return run(true, work);
  }

  /** With a write-ahead log, this setting risks only the last commits, and never the file. */
  @Override
  public <T> T withoutFlush(Function<Handle, T> work) {
    return run(false, work);
  }

  @Override
  public long number(String query) throws SQLException {
    lock.lock();
    try {
      PreparedStatement statement = prepared.get(query);
      if (statement == null) {
        statement = handle.getConnection().prepareStatement(query);
        prepared.put(query, statement);
      }
      try (ResultSet row = statement.executeQuery()) {
        if (!row.next()) {
          throw new SQLException("no row answers " + query);
        }
        return row.getLong(1);
      } catch (SQLException e) {
        // After most errors the driver has closed the statement for good.
        prepared.remove(query);
        statement.close();
        throw e;
      }
    } finally {
      lock.unlock();
    }
  }

  private <T> T run(boolean flush, Function<Handle, T> work) {
    lock.lock();
    try {
      if (flush != flushes) {
        handle.execute("PRAGMA synchronous = " + (flush ? "FULL" : "NORMAL"));
        flushes = flush;
      }
      return work.apply(handle);
    } finally {
      lock.unlock();
    }
  }

  @Override
  public DataSource forMigrations() {
    return source;
  }

  @Override
  public String remedy() {
    return REMEDY;
  }

  @Override
  public void close() {
    with(
        database -> {
          database.close();
          return true;
        });
  }
}
