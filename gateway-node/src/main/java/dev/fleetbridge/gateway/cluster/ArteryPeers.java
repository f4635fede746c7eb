package dev.fleetbridge.gateway.cluster;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.fleetbridge.gateway.sharding.DeviceRouter;
import dev.fleetbridge.gateway.sharding.Notice;
import dev.fleetbridge.gateway.sharding.Peers;
import dev.fleetbridge.protocol.link.cluster.PeerMessage;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorRefResolver;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.actor.typed.SupervisorStrategy;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.Member;
import org.apache.pekko.cluster.MemberStatus;
import org.apache.pekko.cluster.typed.Cluster;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The other gateways, as Pekko Cluster sees them, and this one's inbox for what they send. */
final class ArteryPeers implements Peers {
  private static final Logger LOG = LoggerFactory.getLogger(ArteryPeers.class);
  private static final String INBOX = "gateway";
  private static final Duration REVIEW = Duration.ofMillis(250);

  private record Peer(ActorRef<PeerMessage> inbox, boolean reachable) {}

  private final ActorSystem<?> system;
  private final String self;
  private final Parcels parcels;
  private final DeviceRouter router;
  private final SharedPresence presence;
  private volatile Map<String, Peer> peers = Map.of();
  private volatile Consumer<PeerMessage.ClientNote> clientNotes = _ -> {};

  ArteryPeers(ActorSystem<?> system) {
    this.system = system;
    self = idOf(Cluster.get(system).selfMember());
    parcels = new Parcels(this::send, this::unpack, System::nanoTime);
    router = DeviceRouter.start(system, this);
    presence = new SharedPresence(router.presence(), this::broadcast, this::send);
    router.presence().watch(presence::changed);
    Behavior<PeerMessage> inbox =
        Behaviors.receiveMessage(
            message -> {
              receive(message);
              return Behaviors.same();
            });
    system.systemActorOf(
        Behaviors.supervise(inbox).onFailure(SupervisorStrategy.resume()), INBOX, Props.empty());
    system
        .scheduler()
        .scheduleWithFixedDelay(Duration.ZERO, REVIEW, this::review, system.executionContext());
  }

  DeviceRouter router() {
    return router;
  }

  @Override
  public String self() {
    return self;
  }

  @Override
  public boolean isReachable(String gateway) {
    Peer peer = peers.get(gateway);
    return peer != null && peer.reachable();
  }

  /** Whether every gateway that is up knows this one, and has said which links it holds. */
  boolean isAcquainted() {
    return others()
        .filter(member -> member.status().equals(MemberStatus.up()))
        .map(ArteryPeers::idOf)
        .allMatch(presence::isCompleteFor);
  }

  /** Whether no other gateway still has a large message to collect from this one. */
  boolean isIdle() {
    return parcels.isEmpty();
  }

  void onClientNote(Consumer<PeerMessage.ClientNote> listener) {
    clientNotes = listener;
  }

  @Override
  public boolean send(String gateway, String device, Notice notice) {
    return sendAnySize(gateway, PeerMessage.newBuilder().setNotice(Notices.encode(device, notice)));
  }

  void broadcast(PeerMessage.Builder message) {
    peers.forEach(
        (gateway, peer) -> {
          if (peer.reachable()) {
            sendAnySize(gateway, message);
          }
        });
  }

  private boolean sendAnySize(String gateway, PeerMessage.Builder draft) {
    PeerMessage message = draft.setSender(self).build();
    if (message.getSerializedSize() > 2 * Parcels.PIECE_BYTES) {
      return parcels.offer(gateway, message.toByteString());
    }
    send(gateway, message);
    return true;
  }

  private void send(String gateway, PeerMessage.Builder draft) {
    send(gateway, draft.setSender(self).build());
  }

  private void send(String gateway, PeerMessage message) {
    Peer peer = peers.get(gateway);
    if (peer != null) {
      peer.inbox().tell(message);
    }
  }

  private void receive(PeerMessage message) {
    String sender = message.getSender();
    switch (message.getKindCase()) {
      case NOTICE ->
          Notices.decode(sender, message.getNotice())
              .ifPresent(notice -> router.handle(message.getNotice().getDevice(), notice));
      case SEATS -> presence.received(sender, message.getSeats());
      case SEND_ALL_SEATS -> presence.tellAll();
      case CLIENT_NOTE -> clientNotes.accept(message.getClientNote());
      case PARCEL -> parcels.announced(sender, message.getParcel());
      case PULL -> parcels.pulled(sender, message.getPull());
      case PIECE -> parcels.arrived(sender, message.getPiece());
      case COLLECTED -> parcels.release(message.getCollected());
      case KIND_NOT_SET -> LOG.debug("{} sent a message that only a later version knows.", sender);
    }
  }

  /** On a thread of its own, so that the inbox goes on with small messages. */
  private void unpack(ByteString bytes) {
    Thread.startVirtualThread(
        () -> {
          try {
            receive(PeerMessage.parseFrom(bytes));
          } catch (InvalidProtocolBufferException e) {
            LOG.warn("A large message from another gateway was damaged: {}", e.getMessage());
          }
        });
  }

  private void review() {
    Set<Member> unreachable = Cluster.get(system).state().getUnreachable();
    Map<String, Peer> before = peers;
    peers =
        others()
            .collect(
                Collectors.toUnmodifiableMap(
                    ArteryPeers::idOf,
                    member -> {
                      Peer known = before.get(idOf(member));
                      return new Peer(
                          known == null ? inboxOf(member) : known.inbox(),
                          !unreachable.contains(member)
                              && !member.status().equals(MemberStatus.down()));
                    }));
    parcels.review(peers::containsKey);
    presence.review(peers::containsKey);
  }

  private Stream<Member> others() {
    return StreamSupport.stream(Cluster.get(system).state().getMembers().spliterator(), false)
        .filter(member -> !idOf(member).equals(self));
  }

  private ActorRef<PeerMessage> inboxOf(Member member) {
    return ActorRefResolver.get(system).resolveActorRef(member.address() + "/system/" + INBOX);
  }

  private static String idOf(Member member) {
    return member.address().hostPort() + "#" + member.uniqueAddress().longUid();
  }
}
