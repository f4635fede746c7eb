package dev.fleetbridge.gateway.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.gateway.approvals.Approvals;
import dev.fleetbridge.gateway.http.Site;
import dev.fleetbridge.gateway.http.WebRequest;
import dev.fleetbridge.gateway.routes.Routes;
import dev.fleetbridge.gateway.sharding.Presence;
import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.runtime.Version;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.pekko.http.javadsl.model.ContentTypes;
import org.apache.pekko.http.javadsl.model.HttpResponse;

/** {@code /metrics}, for a token that opens nothing else. */
public record MetricsSite(Routes routes, Presence presence, Approvals approvals) implements Site {
  @Override
  public HttpResponse serve(WebRequest request) {
    routes.authenticate(request.bearer(), Grant.Route.METRICS, request.peer());
    var text = new Exposition().calls(routes.pipeline().traffic().totals());
    Map<Presence.State, Long> devices =
        routes.directory().current().devices().stream()
            .collect(
                Collectors.groupingBy(
                    device -> presence.stateOf(device.name()), Collectors.counting()));
    text.family("devices", "gauge", "The whole fleet's devices.");
    for (Presence.State state : Presence.State.values()) {
      text.sample("{state=\"" + Names.of(state) + "\"}", devices.getOrDefault(state, 0L));
    }
    Runtime runtime = Runtime.getRuntime();
    text.family("device_links", "gauge", "Devices that are connected to this gateway.")
        .sample("", presence.devicesHere().size())
        .family("approvals_pending", "gauge", "Requests that wait for the owner.")
        .sample("", approvals.pendingIds().size())
        .family("heap_used_bytes", "gauge", "The Java heap in use.")
        .sample("", runtime.totalMemory() - runtime.freeMemory())
        .family("build_info", "gauge", "The version that is running.")
        .sample("{version=\"" + Version.CURRENT + "\"}", 1);
    return HttpResponse.create()
        .withEntity(
            ContentTypes.parse("text/plain; version=0.0.4; charset=UTF-8"),
            text.toString().getBytes(UTF_8));
  }
}
