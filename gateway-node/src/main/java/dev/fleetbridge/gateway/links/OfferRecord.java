package dev.fleetbridge.gateway.links;

import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.gateway.store.Devices;
import dev.fleetbridge.gateway.store.Directory;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Hello;
import dev.fleetbridge.protocol.link.Offer;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the store's copy of one link's offer current. It is used by the thread that reads the link.
 */
final class OfferRecord {
  private static final Logger LOG = LoggerFactory.getLogger(OfferRecord.class);

  /** Every gateway reads each write. What is over the limit waits for the device's next report. */
  private static final int MAX_WRITES_PER_SECOND = 20;

  private final Directory directory;
  private final Devices devices;
  private final Device device;
  private Offer latest;
  private long second;
  private int writes;

  /** A Hello is too small for upstream servers, so the known ones stand until an Offer comes. */
  OfferRecord(Directory directory, Devices devices, Device device, Hello hello) {
    this.directory = directory;
    this.devices = devices;
    this.device = device;
    latest =
        hello.getOffer().toBuilder()
            .clearUpstreams()
            .addAllUpstreams(device.offer().getUpstreamsList())
            .build();
  }

  void heard(Offer offer) {
    if (offer.getSerializedSize() <= Limits.OFFER_BYTES) {
      latest = offer;
    }
  }

  void write() {
    if (isNews() && mayWrite()) {
      devices.recordOffer(device, latest);
      directory.confirmed();
    }
  }

  /** A failure is left to the device's next report. */
  void tryToWrite() {
    try {
      write();
    } catch (Refusal storeDown) {
      LOG.debug("{}", storeDown.problem().message());
    }
  }

  private boolean isNews() {
    return directory
        .lastKnown()
        .deviceWithKey(device.keyPin())
        .filter(known -> !known.offer().equals(latest))
        .isPresent();
  }

  private boolean mayWrite() {
    long now = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime());
    writes = now == second ? writes + 1 : 1;
    second = now;
    return writes <= MAX_WRITES_PER_SECOND;
  }
}
