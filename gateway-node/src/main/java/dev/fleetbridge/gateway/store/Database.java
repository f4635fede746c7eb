package dev.fleetbridge.gateway.store;

import java.sql.SQLException;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jdbi.v3.core.Handle;

/** What differs between SQLite and PostgreSQL. The SQL does not. */
interface Database extends AutoCloseable {
  /** Runs the work on a connection that nothing else uses meanwhile. */
  <T> T with(Function<Handle, T> work);

  /** As {@link #with}, but a commit may return before it is on the disk. */
  default <T> T withoutFlush(Function<Handle, T> work) {
    return with(work);
  }

  /** The answer of a query that is asked so often that preparing it each time would tell. */
  default long number(String query) throws SQLException {
    return with(connection -> connection.createQuery(query).mapTo(long.class).one());
  }

  /** Connections for migrations, which may take as long as they need. */
  DataSource forMigrations();

  /** What the owner can do when it cannot be used. */
  String remedy();

  @Override
  void close();
}
