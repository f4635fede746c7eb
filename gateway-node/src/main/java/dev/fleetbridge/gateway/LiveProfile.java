package dev.fleetbridge.gateway;

import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.runtime.Pools;
import dev.fleetbridge.runtime.audit.AuditLog;
import dev.fleetbridge.runtime.audit.AuditRecord;
import dev.fleetbridge.runtime.config.ConfigFiles;
import dev.fleetbridge.runtime.config.ConfigWatch;
import java.nio.file.Path;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one key of gateway.yaml that is policy, and so holds without a restart. */
final class LiveProfile implements Supplier<Profile>, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LiveProfile.class);

  private final Path file;
  private final AuditLog audit;
  private final Future<?> watch;
  private volatile Profile inForce;

  LiveProfile(Path file, Profile atStart, AuditLog audit) {
    this.file = file;
    this.audit = audit;
    inForce = atStart;
    watch = Pools.every(ConfigWatch.EVERY, new ConfigWatch(file, this::reload));
  }

  @Override
  public Profile get() {
    return inForce;
  }

  private void reload() {
    Profile saved = ConfigFiles.load(file, GatewayConfig.class).profile();
    if (inForce != saved) {
      inForce = saved;
      audit.note(AuditRecord.event("policy_changed", null, "profile " + Names.of(saved)));
      LOG.info("The gateway's profile is now {}.", Names.of(saved));
    }
  }

  @Override
  public void close() {
    watch.cancel(false);
  }
}
