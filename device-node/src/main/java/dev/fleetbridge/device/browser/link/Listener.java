package dev.fleetbridge.device.browser.link;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.Failures;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps a server on the saved pairing while the browser is enabled. */
public final class Listener {
  private final Home home;
  private @Nullable ExtensionServer server;
  private boolean wanted;

  public Listener(Home home) {
    this.home = home;
  }

  /** A failure to listen stops nothing else: each call and {@link #trouble} report it. */
  public synchronized void follow(boolean enabled) {
    wanted = enabled;
    if (server != null && !(enabled && isSaved(server.pairing()))) {
      server.close();
      server = null;
    }
    if (enabled) {
      var _ = trouble();
    }
  }

  /** Why no extension can be asked now. */
  public Optional<Problem> trouble() {
    try {
      extension();
      return Optional.empty();
    } catch (IOException | Refusal failure) {
      return Optional.of(Failures.problemOf(failure));
    }
  }

  public synchronized Extension extension() throws IOException {
    if (server == null && wanted) {
      server = ExtensionServer.listen(Pairing.savedIn(home).orElseThrow(Listener::disconnected));
    }
    return Optional.ofNullable(server)
        .flatMap(ExtensionServer::extension)
        .orElseThrow(Listener::disconnected);
  }

  private boolean isSaved(Pairing pairing) {
    try {
      return Pairing.savedIn(home).equals(Optional.of(pairing));
    } catch (IOException | Refusal unreadable) {
      return false;
    }
  }

  private static Refusal disconnected() {
    return new Refusal(
        ErrorCode.BROWSER_DISCONNECTED,
        "No browser is connected to this device.",
        "Ask the owner to start Chrome. `fleetbridge browser setup` shows how to add the extension.");
  }
}
