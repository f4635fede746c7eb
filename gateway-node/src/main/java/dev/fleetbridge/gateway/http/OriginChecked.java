package dev.fleetbridge.gateway.http;

import dev.fleetbridge.gateway.GatewayConfig;
import java.io.IOException;
import org.apache.pekko.http.javadsl.model.HttpResponse;

/** A site that the same web pages may use as may use /mcp. */
public final class OriginChecked implements Site {
  private final SiteGuard guard;
  private final Site site;

  public OriginChecked(GatewayConfig.Serve config, int port, Site site) {
    guard = new SiteGuard(config, port);
    this.site = site;
  }

  @Override
  public HttpResponse serve(WebRequest request) throws IOException {
    String origin = request.header("Origin");
    guard.check(request.http().getUri().getHost().address(), origin);
    HttpResponse response =
        request.method().equals("OPTIONS")
            ? HttpResponse.create().withStatus(204)
            : site.serve(request);
    return origin.isEmpty() ? response : SiteGuard.share(response, origin);
  }
}
