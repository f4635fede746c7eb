package dev.fleetbridge.gateway.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.gateway.mcp.Endpoint;
import dev.fleetbridge.gateway.mcp.Exchange;
import dev.fleetbridge.gateway.mcp.McpServer;
import dev.fleetbridge.gateway.routes.Routes;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.mcp.Revisions;
import dev.fleetbridge.protocol.mcp.RpcError;
import dev.fleetbridge.protocol.mcp.RpcRequest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.http.javadsl.model.HttpMethods;
import org.apache.pekko.http.javadsl.model.HttpRequest;
import org.apache.pekko.http.javadsl.model.HttpResponse;
import org.apache.pekko.http.javadsl.model.Query;
import org.apache.pekko.http.javadsl.model.headers.Connection;
import org.apache.pekko.http.javadsl.model.headers.RawHeader;
import org.apache.pekko.stream.Materializer;
import org.jspecify.annotations.Nullable;

/** Takes one HTTP request through the site guard and authentication to the MCP server. */
final class McpHandler {

  private static final List<String> QUERY_KEYS = List.of("toolsets", "structured");

  private final ActorSystem<?> system;
  private final McpServer server;
  private final Routes routes;
  private final Map<String, Grant.Route> paths;
  private final Sites sites;
  private final SiteGuard guard;
  private final Challenges challenges;
  private final Bodies bodies;
  private final BooleanSupplier stopping;

  McpHandler(
      ActorSystem<?> system,
      McpServer server,
      Routes routes,
      Map<String, Grant.Route> paths,
      Sites sites,
      SiteGuard guard,
      BooleanSupplier stopping) {
    this.sites = sites;
    this.stopping = stopping;
    this.system = system;
    this.server = server;
    this.routes = routes;
    this.paths = paths;
    this.guard = guard;
    challenges = new Challenges(routes);
    bodies =
        new Bodies(Materializer.matFromSystem(system), Limits.MESSAGE_BYTES, RpcError::tooLarge);
  }

  /** Tells {@code speaksFor} the id of the token, once that has proved good. */
  CompletionStage<HttpResponse> handle(
      HttpRequest request, String peer, Consumer<String> speaksFor) {
    var headers = new Headers(request);
    String path = request.getUri().path();
    Grant.Route route = paths.get(path.endsWith("/") ? path.substring(0, path.length() - 1) : path);
    if (route == null
        && paths.containsValue(Grant.Route.COMPUTER)
        && Routes.isForWorkspaces(path)) {
      route = Grant.Route.COMPUTER;
    }
    Sites.Mount site = route == null ? sites.at(path) : null;
    try {
      guard.check(request.getUri().getHost().address(), site == null ? headers.origin : "");
    } catch (Refusal foreign) {
      return withoutReading(request, Responses.of(foreign));
    }
    if (site != null) {
      return site.serve(request, peer, speaksFor).thenApply(sent -> finish(sent, ""));
    }
    CompletionStage<HttpResponse> response;
    try {
      response = route(request, route, headers, peer, speaksFor).exceptionally(Responses::of);
    } catch (RuntimeException refused) {
      response =
          withoutReading(
              request, challenges.explain(Responses.of(refused), request, headers.bearer));
    }
    return response.thenApply(sent -> finish(sent, headers.origin));
  }

  private HttpResponse finish(HttpResponse response, String origin) {
    HttpResponse shared = origin.isEmpty() ? response : SiteGuard.share(response, origin);
    // The client then makes its next request on a new connection, which goes to another gateway.
    return stopping.getAsBoolean() ? shared.addHeader(Connection.create("close")) : shared;
  }

  private CompletionStage<HttpResponse> route(
      HttpRequest request,
      Grant.@Nullable Route route,
      Headers headers,
      String peer,
      Consumer<String> speaksFor) {
    if (isForFilesCard(request, route, headers)) {
      Token token = routes.authenticate(headers.bearer, Grant.Route.FILES, peer);
      return withoutReading(
          request, Responses.card(routes.endpoint(token, "", false), Grant.Route.FILES.path()));
    }
    if (route == null) {
      return withoutReading(
          request, request.getUri().path().equals("/healthz") ? health() : notFound());
    }
    if (request.method().equals(HttpMethods.OPTIONS)) {
      return withoutReading(request, HttpResponse.create().withStatus(204));
    }
    Token token = routes.authenticate(headers.bearer, route, peer);
    speaksFor.accept(token.id());
    if (request.method().equals(HttpMethods.POST)) {
      return readAndPost(request, headers, token);
    }
    if (request.method().equals(HttpMethods.DELETE)) {
      // A session holds nothing, so ending one always works.
      return withoutReading(request, HttpResponse.create().withStatus(204));
    }
    return listen(request, headers, token).orElseGet(() -> withoutReading(request, noStream()));
  }

  private CompletionStage<HttpResponse> readAndPost(
      HttpRequest request, Headers headers, Token token) {
    Endpoint endpoint = endpointFor(token, request);
    return bodies.read(
        request.entity(),
        (body, release) -> {
          JsonNode message = RpcRequest.parse(body);
          Optional<HttpResponse> stepUp = challenges.stepUp(token, message, request);
          if (stepUp.isPresent()) {
            release.run();
            return CompletableFuture.completedFuture(stepUp.get());
          }
          return post(message, headers, endpoint, release);
        });
  }

  /** A legacy client's stream of change notices, if it asks for one and anything can change. */
  private Optional<CompletionStage<HttpResponse>> listen(
      HttpRequest request, Headers headers, Token token) {
    if (!request.method().equals(HttpMethods.GET) || !headers.acceptsEvents()) {
      return Optional.empty();
    }
    var responder = new Responder(system, true, true);
    return server
        .listen(
            new McpServer.Source(
                endpointFor(token, request), headers.session(), responder::notifyClient))
        .map(
            stream ->
                bodies
                    .discard(request.entity())
                    .handle((_, _) -> stream)
                    .thenCompose(opened -> responder.respond(opened, true)));
  }

  private static HttpResponse noStream() {
    return Responses.refusal(
            405,
            ErrorCode.UNSUPPORTED,
            "This request can have no GET stream.",
            "POST each message.")
        .addHeader(RawHeader.create("Allow", "POST, DELETE"));
  }

  private HttpResponse notFound() {
    return Responses.refusal(
        404,
        ErrorCode.NOT_FOUND,
        "Nothing is served at this path.",
        "MCP is at " + String.join(" and ", new TreeSet<>(paths.keySet())) + ".");
  }

  /** On the MCP port the dashboard has already taken "/". */
  private boolean isForFilesCard(
      HttpRequest request, Grant.@Nullable Route route, Headers headers) {
    return request.method().equals(HttpMethods.GET)
        && (route == null
            ? request.getUri().path().equals("/") && paths.containsValue(Grant.Route.FILES)
            : route == Grant.Route.FILES && !headers.acceptsEvents());
  }

  private HttpResponse health() {
    if (stopping.getAsBoolean()) {
      return Responses.refusal(
          503, ErrorCode.GATEWAY_UNREACHABLE, "This gateway is stopping.", "Use another.");
    }
    routes.directory().current();
    return HttpResponse.create().withEntity("ok\n");
  }

  private Endpoint endpointFor(Token token, HttpRequest request) {
    String path = request.getUri().path();
    Query query = request.getUri().query();
    for (var parameter : query.toList()) {
      if (!QUERY_KEYS.contains(parameter.first())) {
        throw new Refusal(
            ErrorCode.INVALID_ARGUMENT,
            "Unknown URL parameter "
                + Names.quote(parameter.first())
                + "."
                + Names.suggest(parameter.first(), QUERY_KEYS),
            "The URL takes ?toolsets=a,b and ?structured=true.");
      }
    }
    String structured = query.getOrElse("structured", "false");
    if (!structured.equals("true") && !structured.equals("false")) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT, "?structured must be true or false.", "Correct the URL.");
    }
    String toolsets = query.getOrElse("toolsets", "");
    return paths.containsKey(path) || !Routes.isForWorkspaces(path)
        ? routes.endpoint(token, toolsets, structured.equals("true"))
        : routes.workspaceEndpoint(path, token, toolsets, structured.equals("true"));
  }

  private CompletionStage<HttpResponse> post(
      JsonNode message, Headers headers, Endpoint endpoint, Runnable release) {
    try {
      headers.checkAgainst(message, endpoint);
    } catch (RpcError mismatch) {
      release.run();
      return CompletableFuture.completedFuture(
          Responses.of(mismatch.toResponse(RpcRequest.idOf(message))));
    }
    boolean modern = message.path("params").path("_meta").has(Revisions.VERSION_KEY);
    boolean listens = "subscriptions/listen".equals(message.path("method").textValue());
    // Without a stream, one that listens would never be answered at all.
    var responder = new Responder(system, headers.acceptsEvents() || listens, listens);
    Exchange exchange =
        server.handle(
            message, new McpServer.Source(endpoint, headers.session(), responder::notifyClient));
    var _ = exchange.response().thenRun(release);
    CompletionStage<HttpResponse> response = responder.respond(exchange, modern);
    // The id keeps this client's requests apart from those of others with its token.
    return !modern && "initialize".equals(message.path("method").textValue())
        ? response.thenApply(
            sent ->
                sent.addHeader(
                    RawHeader.create(
                        "Mcp-Session-Id", McpServer.newSession(message, headers.acceptsEvents()))))
        : response;
  }

  private CompletionStage<HttpResponse> withoutReading(HttpRequest request, HttpResponse response) {
    return bodies.discard(request.entity()).handle((_, _) -> response);
  }
}
