package dev.fleetbridge.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import ch.qos.logback.core.spi.ContextAwareBase;
import java.time.temporal.ChronoUnit;
import org.slf4j.Logger;

/** Sends logs to stderr. It is set up in code, because parsing XML would slow every start. */
public final class Logging extends ContextAwareBase implements Configurator {
  private static final String LEVEL_VARIABLE = "FLEETBRIDGE_LOG";

  public Logging() {}

  @Override
  public ExecutionStatus configure(LoggerContext loggers) {
    var appender = new ToStderr();
    appender.setContext(loggers);
    appender.start();
    String level = System.getenv(LEVEL_VARIABLE);
    var root = loggers.getLogger(Logger.ROOT_LOGGER_NAME);
    root.setLevel(Level.toLevel(level, Level.WARN));
    root.addAppender(appender);
    loggers.getLogger("dev.fleetbridge").setLevel(Level.toLevel(level, Level.INFO));
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }

  private static final class ToStderr extends AppenderBase<ILoggingEvent> {
    @Override
    protected void append(ILoggingEvent event) {
      String level = event.getLevel().isGreaterOrEqual(Level.WARN) ? event.getLevel() + " " : "";
      String trace =
          event.getThrowableProxy() == null
              ? ""
              : "\n" + ThrowableProxyUtil.asString(event.getThrowableProxy());
      Terminal.guide(
          event.getInstant().truncatedTo(ChronoUnit.SECONDS)
              + " "
              + level
              + event.getFormattedMessage()
              + trace);
    }
  }
}
