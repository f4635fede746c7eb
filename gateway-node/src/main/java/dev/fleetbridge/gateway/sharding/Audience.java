package dev.fleetbridge.gateway.sharding;

import com.google.protobuf.ByteString;
import dev.fleetbridge.protocol.link.Dialogue;
import dev.fleetbridge.protocol.link.Progress;
import java.util.Optional;

/** Whoever waits for a call, and hears from it while it runs. No method blocks. */
@FunctionalInterface
public interface Audience {
  void progress(String message);

  /** Takes an upstream server's progress or log notification, as JSON. */
  default void notice(ByteString notification) {}

  /** What a tool that may ask questions is told of it. Empty unless it is an MCP client. */
  default Optional<Dialogue> dialogue() {
    return Optional.empty();
  }

  default void hear(Progress progress) {
    if (progress.getNotification().isEmpty()) {
      progress(progress.getMessage());
    } else {
      notice(progress.getNotification());
    }
  }
}
