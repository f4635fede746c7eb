package dev.fleetbridge.gateway.store;

import dev.fleetbridge.policy.Selector;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.link.Listed;
import dev.fleetbridge.protocol.link.Offer;
import dev.fleetbridge.protocol.link.Upstream;
import dev.fleetbridge.protocol.tools.ToolCatalog;
import dev.fleetbridge.protocol.tools.ToolSpec;
import dev.fleetbridge.protocol.tools.Toolset;
import dev.fleetbridge.protocol.tools.UpstreamCall;
import dev.fleetbridge.protocol.tools.fleet.ListDevices;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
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

  public boolean isIn(Selector selector) {
    return selector.matches(name, terms.labels());
  }

  public boolean offers(ToolSpec tool) {
    return !revoked
        && terms.scopes().contains(tool.scope())
        && (tool.toolset() == Toolset.UPSTREAM
            ? upstreamTool(tool.name()).filter(own -> covers(tool, own)).isPresent()
            : offer.getToolsList().contains(tool.name()));
  }

  /** A call that was checked as a read, or under another scope, must not stand in for this one. */
  private static boolean covers(ToolSpec checked, ToolSpec own) {
    return checked.scope() == own.scope()
        && (checked.effect().changes() || !own.effect().changes());
  }

  /** The tool of that name among its upstream servers', on this device's terms. */
  public Optional<ToolSpec> upstreamTool(String name) {
    for (Upstream server : offer.getUpstreamsList()) {
      for (Listed tool : server.getToolsList()) {
        if (tool.getKey().equals(name)) {
          return Optional.of(UpstreamCall.spec(name, scopeOf(server), tool.getReadOnly()));
        }
      }
    }
    return Optional.empty();
  }

  public static Scope scopeOf(Upstream server) {
    return Names.find(Scope.class, server.getScope()).orElse(Scope.EXECUTE);
  }

  private Stream<ToolSpec> tools() {
    return Stream.concat(
        ToolCatalog.all().stream().filter(this::offers),
        offer.getUpstreamsList().stream()
            .filter(server -> !revoked && terms.scopes().contains(scopeOf(server)))
            .flatMap(
                server ->
                    server.getToolsList().stream()
                        .map(
                            tool ->
                                UpstreamCall.spec(
                                    tool.getKey(), scopeOf(server), tool.getReadOnly()))));
  }

  public ListDevices.Entry toEntry(
      boolean online, @Nullable String trouble, Predicate<ToolSpec> usable) {
    return new ListDevices.Entry(
        name,
        online,
        trouble,
        terms.labels(),
        terms.scopes().stream().sorted().toList(),
        tools().filter(usable).map(ToolSpec::name).toList(),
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
