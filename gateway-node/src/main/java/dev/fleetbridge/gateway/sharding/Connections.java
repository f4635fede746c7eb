package dev.fleetbridge.gateway.sharding;

import dev.fleetbridge.gateway.sharding.Notice.Loss;
import dev.fleetbridge.gateway.threads.HandOver;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Sha256;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.Offer;
import dev.fleetbridge.protocol.link.ResourceUpdate;
import dev.fleetbridge.runtime.link.Frames;
import dev.fleetbridge.runtime.link.Link;
import dev.fleetbridge.runtime.link.LocalDevice;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * The links that this gateway holds. It writes to them for any gateway, and sends each answer
 * straight to the gateway that asked. No method blocks.
 */
public final class Connections {
  /** How long open calls may finish on a link before its device is moved regardless. */
  static final Duration QUIET_LIMIT = Duration.ofSeconds(3);

  /** Lets every gateway hear that a device is moving before any finds it without a link. */
  private static final Duration NOTICE = Duration.ofMillis(300);

  private static final String STOPPING = "the gateway is stopping";
  private static final Duration ATTACH_AGAIN = Duration.ofMillis(500);
  private static final Duration QUIET_CHECK = Duration.ofMillis(20);

  private final Switchboard board;
  private final Presence presence;
  private final Map<Long, Connection> byLink = new ConcurrentHashMap<>();

  private volatile BiConsumer<String, ResourceUpdate> resourceUpdates = (_, _) -> {};

  Connections(Switchboard board, Presence presence) {
    this.board = board;
    this.presence = presence;
  }

  /** Offers a link to the entity. The device is then sent a Welcome or a Goodbye. */
  public Connection attach(String device, Link link, String bootId) {
    Connection connection = add(device, link, bootId, false);
    offer(connection);
    return connection;
  }

  /** Connects the device that runs in this process. Recording what it offers may block. */
  public void host(String name, LocalDevice device, Consumer<Offer> offered) {
    Connection connection =
        add(name, Link.inProcess(device::receive), device.hello().getBootId(), true);
    device.replyOn(
        Link.inProcess(
            frame -> {
              if (frame.hasOffer()) {
                offered.accept(frame.getOffer());
              } else {
                HandOver.run(() -> received(connection, frame));
              }
            }));
    offer(connection);
  }

  private Connection add(String device, Link link, String bootId, boolean hosted) {
    // A boot id is the device's word, and may be of any length.
    var route = new Route(board.self(), ThreadLocalRandom.current().nextLong(), Sha256.hex(bootId));
    var connection = new Connection(device, route, link, hosted);
    byLink.put(route.link(), connection);
    return connection;
  }

  private void offer(Connection connection) {
    if (connection.isPending()) {
      board.tell(connection.device, new DeviceEntity.Attach(connection.route));
      board.after(ATTACH_AGAIN, () -> offer(connection));
    }
  }

  /** Says who hears that a resource on a device has changed. */
  public void onResourceUpdate(BiConsumer<String, ResourceUpdate> listener) {
    resourceUpdates = listener;
  }

  /** Whether a link, on any gateway, serves the device already. */
  public boolean reaches(String device) {
    return presence.routeTo(device) != null;
  }

  /** Takes a frame from the device. */
  public void received(Connection connection, Frame frame) {
    switch (frame.getKindCase()) {
      case REPLY -> replied(connection, frame.getReply().getId(), frame);
      case PROGRESS -> {
        String origin = connection.watcherOf(frame.getProgress().getId(), board.nanos());
        if (origin != null) {
          board.post(origin, connection.device, new Notice.Answered(frame));
        }
      }
      case RESOURCE_UPDATE -> {
        if (connection.mayNotify(board.nanos())) {
          resourceUpdates.accept(connection.device, frame.getResourceUpdate());
        }
      }
      case HEALTH ->
          presence.report(connection.device, connection.route, frame.getHealth().getTrouble());
      default -> {}
    }
  }

  private void replied(Connection connection, String id, Frame frame) {
    String origin = connection.settle(id);
    if (origin == null) {
      if (connection.isProbe(id)) {
        board.tell(connection.device, new DeviceEntity.Alive(connection.route.link()));
      }
    } else if (!board.post(origin, connection.device, new Notice.Answered(frame))) {
      lost(origin, connection.device, connection.route.link(), id, Loss.LINK_ENDED);
    }
  }

  public void detach(Connection connection) {
    end(connection, "it ended", Loss.LINK_ENDED);
  }

  /** Ends the link for good, and gives up on its calls. */
  public void revoke(Connection connection, Problem problem) {
    connection.link.send(Frames.goodbye(problem, true));
    end(connection, problem.message(), Loss.REVOKED);
  }

  private void end(Connection connection, String reason, Loss loss) {
    long link = connection.route.link();
    if (byLink.remove(link) != null) {
      Map<String, String> waiting = connection.end();
      connection.link.close(reason);
      presence.left(connection.device, connection.route);
      board.tell(connection.device, new DeviceEntity.Detach(link));
      waiting.forEach((id, origin) -> lost(origin, connection.device, link, id, loss));
    }
  }

  void admit(String device, long link) {
    with(device, link, connection -> connection.admit(presence));
  }

  void probe(String device, long link) {
    with(device, link, held -> held.link.send(OpenCalls.statusQuery(held.newProbe())));
  }

  void close(String device, long link, String reason) {
    with(
        device,
        link,
        connection -> {
          if (!connection.hosted) {
            end(connection, reason, Loss.LINK_ENDED);
          }
        });
  }

  void refuseDuplicate(String device, long link, boolean permanent) {
    var duplicate =
        new Problem(
            ErrorCode.DUPLICATE_DEVICE,
            "Another process is connected as " + device + ".",
            "Stop it first. Each machine needs an invite of its own; if you did not copy this identity, revoke it.");
    with(
        device,
        link,
        connection -> {
          connection.link.send(Frames.goodbye(duplicate, permanent));
          end(connection, duplicate.message(), Loss.LINK_ENDED);
        });
  }

  void forward(String device, long link, String origin, Frame frame) {
    if (frame.hasCancel()) {
      with(device, link, connection -> connection.link.send(frame));
      return;
    }
    String id = frame.hasCall() ? frame.getCall().getId() : frame.getStatusQuery().getId();
    Connection connection = byLink.get(link);
    if (connection != null) {
      // Only the entity gives out routes, so its Admit is on the way or was lost.
      connection.admit(presence);
    }
    if (connection == null || !connection.expect(id, origin)) {
      board.tell(device, new DeviceEntity.Detach(link));
      lost(origin, device, link, id, Loss.NOT_SENT);
    } else if (!connection.link.send(frame) && connection.settle(id) != null) {
      lost(origin, device, link, id, Loss.FULL);
    }
  }

  /** An entity that names a link which is gone has missed its end, and is told again. */
  private void with(String device, long link, Consumer<Connection> action) {
    Connection connection = byLink.get(link);
    if (connection == null) {
      board.tell(device, new DeviceEntity.Detach(link));
    } else {
      action.accept(connection);
    }
  }

  private void lost(String origin, String device, long link, String callId, Loss loss) {
    board.post(origin, device, new Notice.Lost(link, callId, loss));
  }

  /** Moves every link. A link that was being opened meanwhile is moved by its owner. */
  public void moveAll() {
    byLink.values().forEach(this::move);
  }

  /**
   * Sends a device to another gateway once its open calls have finished. The hosted device cannot
   * move, so it only stops taking calls.
   */
  public void move(Connection connection) {
    if (connection.isPending()) {
      end(connection, STOPPING, Loss.MOVED);
      return;
    }
    if (!connection.hosted) {
      presence.moving(connection.device, connection.route);
    }
    board.after(
        NOTICE,
        () -> {
          connection.stopTakingCalls();
          if (connection.hosted) {
            presence.left(connection.device, connection.route);
          }
          endWhenQuiet(connection, board.nanos() + QUIET_LIMIT.toNanos());
        });
  }

  private void endWhenQuiet(Connection connection, long limit) {
    if (connection.isQuiet() || (!connection.hosted && board.nanos() - limit >= 0)) {
      end(connection, STOPPING, Loss.MOVED);
    } else {
      board.after(QUIET_CHECK, () -> endWhenQuiet(connection, limit));
    }
  }

  boolean isEmpty() {
    return byLink.isEmpty();
  }

  void closeAll() {
    byLink.values().forEach(held -> end(held, STOPPING, Loss.LINK_ENDED));
  }
}
