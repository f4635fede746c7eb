package dev.fleetbridge.gateway.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.postgresql.ds.PGSimpleDataSource;

/** A cluster's database. Every wait on it has a limit, and the pool mends itself. */
final class PostgresDatabase implements Database {
  static final String REMEDY =
      "The owner must check that PostgreSQL is up and accepts this gateway (`cluster.database` in gateway.yaml). Calls then resume by themselves.";

  private static final int CONNECTIONS = 8;
  private static final int CONNECT_SECONDS = 3;
  private static final int SILENCE_SECONDS = 10;
  private static final Duration WAIT_FOR_CONNECTION = Duration.ofSeconds(2);

  /** A gateway that is paused or cut off in a transaction must not keep the others waiting. */
  private static final String SESSION_LIMITS =
      "SET idle_in_transaction_session_timeout = '5s'; SET statement_timeout = '8s'";

  private final PostgresUrl url;
  private final String password;
  private final HikariDataSource pool;
  private final Jdbi jdbi;

  PostgresDatabase(PostgresUrl url, String password) throws SQLException {
    this.url = url;
    this.password = password;
    PGSimpleDataSource source = source(SILENCE_SECONDS);
    // The pool would bury why a first connection failed.
    source.getConnection().close();
    var settings = new HikariConfig();
    settings.setPoolName("database");
    settings.setDataSource(source);
    settings.setMaximumPoolSize(CONNECTIONS);
    settings.setMinimumIdle(2);
    settings.setConnectionTimeout(WAIT_FOR_CONNECTION.toMillis());
    settings.setValidationTimeout(WAIT_FOR_CONNECTION.toMillis() / 2);
    settings.setConnectionInitSql(SESSION_LIMITS);
    pool = new HikariDataSource(settings);
    jdbi = Jdbi.create(pool);
  }

  private PGSimpleDataSource source(int silenceSeconds) {
    var source = new PGSimpleDataSource();
    source.setUrl(url.jdbc());
    source.setUser(url.user());
    source.setPassword(password);
    source.setApplicationName("fleetbridge");
    source.setConnectTimeout(CONNECT_SECONDS);
    source.setSocketTimeout(silenceSeconds);
    source.setTcpKeepAlive(true);
    return source;
  }

  @Override
  public <T> T with(Function<Handle, T> work) {
    return jdbi.withHandle(work::apply);
  }

  @Override
  public DataSource forMigrations() {
    return source(0);
  }

  @Override
  public String remedy() {
    return REMEDY;
  }

  @Override
  public void close() {
    pool.close();
  }
}
