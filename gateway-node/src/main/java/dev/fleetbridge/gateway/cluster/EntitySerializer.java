package dev.fleetbridge.gateway.cluster;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.fleetbridge.gateway.sharding.DeviceEntity;
import dev.fleetbridge.gateway.sharding.Route;
import dev.fleetbridge.protocol.link.cluster.EntityMessage;
import java.io.NotSerializableException;
import org.apache.pekko.serialization.SerializerWithStringManifest;

/** Turns a message to an entity into Protobuf, which happens only if the entity is elsewhere. */
public final class EntitySerializer extends SerializerWithStringManifest {
  private static final int IDENTIFIER = 8793;

  public EntitySerializer() {}

  @Override
  public int identifier() {
    return IDENTIFIER;
  }

  @Override
  public String manifest(Object message) {
    return "1";
  }

  @Override
  public byte[] toBinary(Object message) {
    var wire = EntityMessage.newBuilder();
    var filled =
        switch ((DeviceEntity.Command) message) {
          case DeviceEntity.Locate(String origin) -> wire.setLocate(origin);
          case DeviceEntity.Attach(Route route) -> wire.setAttach(Notices.encode(route));
          case DeviceEntity.Detach(long link) -> wire.setDetach(link);
          case DeviceEntity.Alive(long link) -> wire.setAlive(link);
          case DeviceEntity.ProofOverdue _ ->
              throw new IllegalArgumentException("A timer never leaves its entity");
        };
    return filled.build().toByteArray();
  }

  @Override
  public Object fromBinary(byte[] bytes, String manifest) throws NotSerializableException {
    try {
      var wire = EntityMessage.parseFrom(bytes);
      return switch (wire.getKindCase()) {
        case LOCATE -> new DeviceEntity.Locate(wire.getLocate());
        case ATTACH -> new DeviceEntity.Attach(Notices.decode(wire.getAttach()));
        case DETACH -> new DeviceEntity.Detach(wire.getDetach());
        case ALIVE -> new DeviceEntity.Alive(wire.getAlive());
        case KIND_NOT_SET -> throw new NotSerializableException("a later version's message");
      };
    } catch (InvalidProtocolBufferException e) {
      throw new NotSerializableException(e.getMessage());
    }
  }
}
