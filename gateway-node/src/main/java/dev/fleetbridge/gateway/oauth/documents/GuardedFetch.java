package dev.fleetbridge.gateway.oauth.documents;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.apache.hc.client5.http.SystemDefaultDnsResolver;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.ManagedHttpClientConnectionFactory;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.impl.routing.DefaultRoutePlanner;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.config.Http1Config;

/**
 * One small GET to an address that is allowed. The addresses that were judged are the ones that are
 * dialled, so a name cannot change its answer in between. The JDK's client has no hook for that.
 */
record GuardedFetch(Predicate<InetAddress> allowed, SSLContext tls, Duration limit) {
  static final int MAX_BYTES = 32 * 1024;

  private static final int MAX_HEADERS = 100;

  /** A body, with its Cache-Control headers. */
  record Fetched(JsonNode json, String cacheControl) {}

  Fetched get(URI url) throws IOException {
    var request = new HttpGet(url);
    request.setHeader("Accept", "application/json");
    CompletableFuture.delayedExecutor(limit.toMillis(), TimeUnit.MILLISECONDS)
        .execute(request::cancel);
    try (CloseableHttpClient client = client()) {
      return read(client.executeOpen(null, request, null));
    } catch (IOException failure) {
      throw request.isCancelled()
          ? new IOException("it did not arrive within " + limit.toMillis() + " ms", failure)
          : failure;
    }
  }

  /** The response is left open, since closing it would read all the rest. The client drops it. */
  private static Fetched read(ClassicHttpResponse response) throws IOException {
    if (response.getCode() != 200) {
      throw new IOException("the server answered " + response.getCode());
    }
    byte[] body = response.getEntity().getContent().readNBytes(MAX_BYTES + 1);
    if (body.length > MAX_BYTES) {
      throw new IOException("it is larger than " + MAX_BYTES + " bytes");
    }
    return new Fetched(
        Json.parse(body),
        Stream.of(response.getHeaders("Cache-Control"))
            .map(Header::getValue)
            .collect(Collectors.joining(",")));
  }

  private CloseableHttpClient client() {
    var bounded =
        Http1Config.custom().setMaxHeaderCount(MAX_HEADERS).setMaxLineLength(MAX_BYTES).build();
    return HttpClients.custom()
        .setConnectionManager(
            PoolingHttpClientConnectionManagerBuilder.create()
                .setDnsResolver(new AllowedOnly())
                .setTlsSocketStrategy(new DefaultClientTlsStrategy(tls))
                .setConnectionFactory(
                    ManagedHttpClientConnectionFactory.builder().http1Config(bounded).build())
                .build())
        // No proxy, which would resolve the name by itself.
        .setRoutePlanner(new DefaultRoutePlanner(null))
        .setUserAgent("fleetbridge")
        .disableRedirectHandling()
        .disableAutomaticRetries()
        .disableContentCompression()
        .disableCookieManagement()
        .build();
  }

  private final class AllowedOnly extends SystemDefaultDnsResolver {
    @Override
    public InetAddress[] resolve(String host) throws UnknownHostException {
      InetAddress[] kept =
          Stream.of(super.resolve(host)).filter(allowed).toArray(InetAddress[]::new);
      if (kept.length == 0) {
        throw new UnknownHostException(host + " has no public address");
      }
      return kept;
    }
  }
}
