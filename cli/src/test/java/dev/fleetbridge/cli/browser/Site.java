package dev.fleetbridge.cli.browser;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** A web site on a loopback port. It remembers what it was asked for. */
final class Site implements AutoCloseable {
  private final HttpServer server;
  private final String host;
  private final Map<String, String> received = new ConcurrentHashMap<>();

  /** A response, with header names and values in turn. */
  record Page(int status, String body, List<String> headers) {}

  /** Chrome counts localhost and 127.0.0.1 as different sites, and gives each its own process. */
  Site(String host) throws IOException {
    this.host = host;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.start();
  }

  String authority() {
    return host + ":" + server.getAddress().getPort();
  }

  String url(String path) {
    return "http://" + authority() + path;
  }

  /** The body of the last request for a path. */
  Optional<String> received(String path) {
    return Optional.ofNullable(received.get(path));
  }

  String page(String path, String html, String... headers) {
    return serve(path, _ -> new Page(200, html, List.of(headers)));
  }

  String redirect(String path, String to, String... headers) {
    return serve(
        path,
        _ ->
            new Page(
                303, "", Stream.concat(Stream.of("Location", to), Stream.of(headers)).toList()));
  }

  String forSignedIn(String path, String html, String... headers) {
    return serve(
        path,
        exchange ->
            String.valueOf(exchange.getRequestHeaders().getFirst("Cookie"))
                    .contains("session=cookie-secret")
                ? new Page(200, html, List.of(headers))
                : new Page(401, "Please sign in", List.of()));
  }

  private String serve(String path, Function<HttpExchange, Page> pages) {
    server.createContext(
        path,
        exchange -> {
          try (exchange) {
            received.put(path, new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            Page page = pages.apply(exchange);
            exchange.getResponseHeaders().set("Content-Type", "text/html; charset=utf-8");
            for (int i = 0; i < page.headers().size(); i += 2) {
              exchange.getResponseHeaders().set(page.headers().get(i), page.headers().get(i + 1));
            }
            byte[] body =
                exchange.getRequestMethod().equals("HEAD")
                    ? new byte[0]
                    : page.body().getBytes(UTF_8);
            exchange.sendResponseHeaders(page.status(), body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
          }
        });
    return url(path);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
