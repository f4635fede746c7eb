package dev.fleetbridge.bench.simulated;

import com.google.protobuf.ByteString;
import dev.fleetbridge.protocol.Handles;
import dev.fleetbridge.protocol.link.Frame;
import dev.fleetbridge.protocol.link.Health;
import dev.fleetbridge.protocol.link.Hello;
import dev.fleetbridge.protocol.link.Offer;
import dev.fleetbridge.protocol.link.Reply;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.runtime.link.Link;
import dev.fleetbridge.runtime.link.LocalDevice;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Answers every call at once with the same text, and reports its health as a real device does. */
final class SimulatedDevice implements LocalDevice {
  private final Frame healthy = Frame.newBuilder().setHealth(Health.getDefaultInstance()).build();
  private final String bootId = Handles.create("boot");
  private final LongAdder answered;
  private volatile @Nullable Link link;

  SimulatedDevice(LongAdder answered) {
    this.answered = answered;
  }

  @Override
  public Hello hello() {
    var offer = Offer.newBuilder().setPlatform("simulated").addRoots("/");
    ToolCatalog.all().stream()
        .filter(tool -> !tool.onGateway())
        .forEach(tool -> offer.addTools(tool.name()));
    return Hello.newBuilder()
        .setProtocolVersion(Link.PROTOCOL_VERSION)
        .setBootId(bootId)
        .setOffer(offer)
        .build();
  }

  @Override
  public void receive(Frame frame) {
    if (frame.hasCall()) {
      answered.increment();
      var reply =
          Reply.newBuilder()
              .setId(frame.getCall().getId())
              .setBody(ByteString.copyFromUtf8(SimulatedFleet.ANSWER));
      send(Frame.newBuilder().setReply(reply).build());
    }
  }

  @Override
  public void replyOn(Link link) {
    this.link = link;
    reportHealth();
  }

  void reportHealth() {
    send(healthy);
  }

  private void send(Frame frame) {
    Link current = link;
    if (current != null) {
      current.send(frame);
    }
  }
}
