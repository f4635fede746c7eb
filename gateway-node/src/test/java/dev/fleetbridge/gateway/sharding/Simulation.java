package dev.fleetbridge.gateway.sharding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.runtime.audit.AuditedCall;
import dev.fleetbridge.runtime.link.Link;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.pekko.actor.testkit.typed.javadsl.BehaviorTestKit;

/**
 * Gateways, one entity and a device on one thread, with a network and a clock that the test holds.
 * The device follows the real one's rules for status queries.
 */
final class Simulation {
  static final String DEVICE = "laptop";
  static final Duration DEADLINE = Duration.ofSeconds(50);

  private record Timer(long at, long order, Runnable task) {}

  private final Map<String, DeviceRouter> routers = new HashMap<>();
  private final Deque<Runnable> inFlight = new ArrayDeque<>();
  private final TreeSet<Timer> timers =
      new TreeSet<>(Comparator.comparingLong(Timer::at).thenComparingLong(Timer::order));
  private BehaviorTestKit<DeviceEntity.Command> entity;
  private long now;
  private long order;

  final Set<String> unreachable = new HashSet<>();

  /** Asked about each message that leaves a gateway or goes to the entity. */
  BooleanSupplier drops = () -> false;

  Simulation() {
    restartEntity();
  }

  /** The device's end of a link to one gateway. */
  final class Line implements Link {
    final List<Frame> sent = new ArrayList<>();
    final Connections holder;
    final Connection connection;
    Consumer<Frame> device = _ -> {};
    boolean closed;

    Line(String gateway, String bootId) {
      holder = router(gateway).connections();
      connection = holder.attach(DEVICE, this, bootId);
      settle();
    }

    @Override
    public boolean send(Frame frame) {
      device.accept(frame);
      return sent.add(frame);
    }

    @Override
    public void close(String reason) {
      closed = true;
    }

    void say(Frame.Builder frame) {
      inFlight.add(() -> holder.received(connection, frame.build()));
    }

    void answer(String id) {
      say(Frame.newBuilder().setReply(Reply.newBuilder().setId(id)));
      settle();
    }

    void lose() {
      holder.detach(connection);
      settle();
    }

    List<Frame.KindCase> kinds() {
      return sent.stream().map(Frame::getKindCase).toList();
    }
  }

  private record Board(Simulation world, String self) implements Switchboard {
    @Override
    public boolean isReachable(String gateway) {
      return !world.unreachable.contains(gateway);
    }

    @Override
    public boolean post(String gateway, String device, Notice notice) {
      if (gateway.equals(self)) {
        world.router(gateway).handle(device, notice);
      } else if (isReachable(gateway) && isReachable(self)) {
        world.carry(() -> world.router(gateway).handle(device, notice));
      }
      return true;
    }

    @Override
    public void tell(String device, DeviceEntity.Command command) {
      world.carry(
          () -> {
            world.entity.run(command);
            if (command instanceof DeviceEntity.Attach(Route route)) {
              after(
                  DeviceEntity.PROOF_LIMIT,
                  () -> world.entity.run(new DeviceEntity.ProofOverdue(route.link())));
            }
          });
    }

    @Override
    public long nanos() {
      return world.now;
    }

    @Override
    public void after(Duration delay, Runnable task) {
      world.timers.add(new Timer(world.now + delay.toNanos(), world.order++, task));
    }
  }

  DeviceRouter router(String gateway) {
    return routers.computeIfAbsent(
        gateway,
        _ -> {
          var router = new DeviceRouter(new Board(this, gateway));
          router.presence().watch(device -> share(gateway, router.presence().seatHere(device)));
          return router;
        });
  }

  private void share(String gateway, Presence.Seat seat) {
    for (String other : List.of("a", "b", "c", "entity")) {
      if (!other.equals(gateway)) {
        inFlight.add(() -> router(other).presence().heard(gateway, DEVICE, seat));
      }
    }
  }

  void restartEntity() {
    entity =
        BehaviorTestKit.create(
            DeviceEntity.create(DEVICE, new Board(this, "entity"), router("entity").presence()));
  }

  Delivery call(String gateway, String id, boolean changes) {
    var delivery =
        new Delivery(
            Call.newBuilder().setId(id).build(),
            changes,
            now + DEADLINE.toNanos(),
            _ -> {},
            new CompletableFuture<>());
    router(gateway).deliver(DEVICE, delivery);
    settle();
    return delivery;
  }

  void pass(Duration time) {
    long until = now + time.toNanos();
    settle();
    while (!timers.isEmpty() && timers.first().at() <= until) {
      Timer timer = timers.pollFirst();
      now = timer.at();
      timer.task().run();
      settle();
    }
    now = until;
  }

  private void carry(Runnable message) {
    if (!drops.getAsBoolean()) {
      inFlight.add(message);
    }
  }

  private void settle() {
    while (!inFlight.isEmpty()) {
      inFlight.removeFirst().run();
    }
  }

  static String outcome(Delivery delivery) {
    assertThat(delivery.reply()).isDone();
    return AuditedCall.outcomeOf(delivery.reply().join());
  }
}
