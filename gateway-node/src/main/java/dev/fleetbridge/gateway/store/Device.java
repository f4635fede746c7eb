package dev.fleetbridge.gateway.store;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.link.Offer;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.ToolSpec;
import dev.fleetbridge.protocol.tools.fleet.ListDevices;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A device as the gateway knows it.
 *
 * @param keyPin the hash of the TLS key that is its identity
 * @param offer what it last said that it can do
 */
public record Device(
    String name,
    String keyPin,
    Terms terms,
    Offer offer,
    @Nullable Instant enrolledAt,
    @Nullable Instant lastSeen,
    boolean revoked) {
  public static final String LOCAL = "local";

  /** What the owner fixed when inviting it. */
  public record Terms(Set<Scope> scopes, Map<String, String> labels) {}

  /** The device in the gateway's own process, which needs no enrolment. */
  public static Device local(Offer offer) {
    return new Device(
        LOCAL, "", new Terms(Set.of(Scope.values()), Map.of()), offer, null, null, false);
  }

  Device labelled(Map<String, String> labels) {
    return new Device(
        name, keyPin, new Terms(terms.scopes(), labels), offer, enrolledAt, lastSeen, revoked);
  }

  public boolean offers(ToolSpec tool) {
    return !revoked
        && terms.scopes().contains(tool.scope())
        && offer.getToolsList().contains(tool.name());
  }

  public ListDevices.Entry toEntry(
      boolean online, @Nullable String trouble, Predicate<ToolSpec> usable) {
    return new ListDevices.Entry(
        name,
        online,
        trouble,
        terms.labels(),
        terms.scopes().stream().sorted().toList(),
        ToolCatalog.all().stream().filter(this::offers).filter(usable).map(ToolSpec::name).toList(),
        new ListDevices.Machine(offer.getHostname(), offer.getPlatform(), offer.getVersion()),
        new ListDevices.Policy(
            offer.getRootsList(),
            offer.getWritableRootsList(),
            offer.getCommandMode(),
            offer.getProfile()),
        enrolledAt,
        online ? null : lastSeen);
  }
}
