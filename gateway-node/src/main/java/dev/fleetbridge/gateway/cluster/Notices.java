package dev.fleetbridge.gateway.cluster;

import dev.fleetbridge.gateway.sharding.Notice;
import dev.fleetbridge.gateway.sharding.Route;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.cluster.LinkRoute;
import dev.fleetbridge.protocol.link.cluster.PeerMessage;
import dev.fleetbridge.protocol.link.cluster.PeerMessage.DeviceNotice;
import java.util.Optional;

/** A {@link Notice} as it travels between gateways. */
final class Notices {
  private Notices() {}

  static DeviceNotice encode(String device, Notice notice) {
    var wire = DeviceNotice.newBuilder().setDevice(device);
    var filled =
        switch (notice) {
          case Notice.Located located ->
              located.route() == null
                  ? wire.setOffline(true)
                  : wire.setLocated(encode(located.route()));
          case Notice.Admit(long link) -> wire.setLink(link).setAdmit(true);
          case Notice.Duplicate(long link, boolean permanent) ->
              wire.setLink(link).setDuplicate(permanent);
          case Notice.Probe(long link) -> wire.setLink(link).setProbe(true);
          case Notice.Close(long link, String reason) -> wire.setLink(link).setClose(reason);
          case Notice.Forward(long link, String _, Frame frame) ->
              wire.setLink(link).setForward(frame);
          case Notice.Answered(Frame frame) -> wire.setAnswered(frame);
          case Notice.Lost(long link, String id, Notice.Loss loss) ->
              wire.setLink(link)
                  .setLost(PeerMessage.Lost.newBuilder().setCallId(id).setLoss(loss.name()));
        };
    return filled.build();
  }

  /** Empty for a kind that only a later version knows. */
  static Optional<Notice> decode(String sender, DeviceNotice wire) {
    long link = wire.getLink();
    return Optional.ofNullable(
        switch (wire.getKindCase()) {
          case LOCATED -> new Notice.Located(decode(wire.getLocated()));
          case OFFLINE -> new Notice.Located(null);
          case ADMIT -> new Notice.Admit(link);
          case DUPLICATE -> new Notice.Duplicate(link, wire.getDuplicate());
          case PROBE -> new Notice.Probe(link);
          case CLOSE -> new Notice.Close(link, wire.getClose());
          case FORWARD -> new Notice.Forward(link, sender, wire.getForward());
          case ANSWERED -> new Notice.Answered(wire.getAnswered());
          case LOST ->
              new Notice.Lost(
                  link,
                  wire.getLost().getCallId(),
                  Names.find(Notice.Loss.class, wire.getLost().getLoss())
                      .orElse(Notice.Loss.LINK_ENDED));
          case KIND_NOT_SET -> null;
        });
  }

  static LinkRoute encode(Route route) {
    return LinkRoute.newBuilder()
        .setGateway(route.gateway())
        .setLink(route.link())
        .setBootId(route.bootId())
        .build();
  }

  static Route decode(LinkRoute route) {
    return new Route(route.getGateway(), route.getLink(), route.getBootId());
  }
}
