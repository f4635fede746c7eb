package dev.fleetbridge.gateway.dashboard;

import dev.fleetbridge.gateway.calls.CallPipeline;
import dev.fleetbridge.gateway.http.Site;
import dev.fleetbridge.gateway.http.WebRequest;
import dev.fleetbridge.gateway.http.WebResponses;
import dev.fleetbridge.gateway.metrics.Traffic;
import dev.fleetbridge.gateway.owner.OwnerDesk;
import dev.fleetbridge.gateway.signin.OwnerPages;
import dev.fleetbridge.gateway.signin.OwnerSessions;
import dev.fleetbridge.gateway.signin.SignInLinks;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.runtime.Pools;
import dev.fleetbridge.runtime.config.Home;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.zip.GZIPOutputStream;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.http.javadsl.model.ContentTypes;
import org.apache.pekko.http.javadsl.model.HttpResponse;
import org.apache.pekko.http.javadsl.model.headers.RawHeader;

/**
 * Everything under /dashboard. Pages and assets hold no data, so only the API asks who is there.
 */
public final class Dashboard implements Site {
  public static final String PATH = "/dashboard";
  public static final int MAX_BODY_BYTES = 64 * 1024;
  private static final String API = PATH + "/api/";
  private static final int COMPRESS_FROM_BYTES = 16 * 1024;

  private final OwnerSessions sessions;
  private final SignIn signIn;
  private final FleetView fleet;
  private final Actions actions;
  private final AuditExplorer audit;
  private final Traffic traffic;

  /** Long computing on a virtual thread would hold up the device links that share its carrier. */
  private final ExecutorService signingIn = Pools.bounded("sign-in", 2, 64);

  private final ExecutorService computing = Pools.bounded("dashboard", 2, 64);

  public record Period(@Range(min = 5, max = Traffic.MAX_MINUTES) int minutes) {}

  public record Named(String name) {}

  public Dashboard(Home home, OwnerDesk desk, CallPipeline pipeline, ActorSystem<?> system) {
    sessions = new OwnerSessions(desk.store(), desk.clock());
    signIn = new SignIn(desk, sessions);
    fleet = new FleetView(desk, system);
    actions = new Actions(desk, pipeline);
    audit = new AuditExplorer(home);
    traffic = pipeline.traffic();
  }

  @Override
  public HttpResponse serve(WebRequest request) {
    try {
      return OwnerPages.secure(forAnyone(request));
    } catch (IOException | RuntimeException | ExecutionException | InterruptedException failure) {
      return OwnerPages.secure(WebResponses.of(failure));
    }
  }

  private HttpResponse forAnyone(WebRequest request)
      throws IOException, ExecutionException, InterruptedException {
    if (request.path().startsWith(Assets.PATH)) {
      return Assets.serve(request.path());
    }
    return switch (request.method() + " " + request.path()) {
      case "GET /", "GET " + PATH + "/" -> WebResponses.redirect(PATH);
      case "GET " + PATH -> OwnerPages.application("Dashboard", "console.js");
      case "GET " + SignInLinks.PATH -> OwnerPages.application("Sign in", "sign-in.js");
      case "POST " + API + "sign-in/ways" -> WebResponses.json(signIn.ways());
      case "POST " + API + "sign-in" -> signingIn.submit(() -> signIn.signIn(request)).get();
      case String route when route.startsWith("POST " + API) -> forOwner(request);
      default -> throw nothingAt(request.path());
    };
  }

  private HttpResponse forOwner(WebRequest request)
      throws IOException, ExecutionException, InterruptedException {
    sessions.requireOwner(request);
    audit.prepare();
    return switch (request.path().substring(API.length())) {
      case "summary" -> json(request, fleet.summary());
      case "fleet" -> json(request, fleet.picture());
      case "device" -> json(request, fleet.device(request.json(Named.class).name()));
      case "traffic" -> json(request, traffic.over(request.json(Period.class).minutes()));
      case "audit" ->
          computing
              .submit(() -> json(request, audit.find(request.json(AuditExplorer.Request.class))))
              .get();
      case "command" -> json(request, actions.command(request.json(Actions.Command.class)));
      case "call" -> json(request, actions.call(request.json(Actions.DeviceCall.class)));
      case "passphrase/draft" -> json(request, signIn.draft());
      case "passphrase/set" -> computing.submit(() -> signIn.setPassphrase(request)).get();
      case "passphrase/remove" -> signIn.removePassphrase(request);
      case "sign-out/others" -> signIn.signOutOthers(request);
      case "sign-out" -> sessions.close(request);
      default -> throw nothingAt(request.path());
    };
  }

  private static HttpResponse json(WebRequest request, Object value) throws IOException {
    byte[] json = Json.bytes(value);
    if (json.length < COMPRESS_FROM_BYTES || !request.header("Accept-Encoding").contains("gzip")) {
      return HttpResponse.create().withEntity(ContentTypes.APPLICATION_JSON, json);
    }
    var packed = new ByteArrayOutputStream();
    try (var gzip = new GZIPOutputStream(packed)) {
      gzip.write(json);
    }
    return HttpResponse.create()
        .withEntity(ContentTypes.APPLICATION_JSON, packed.toByteArray())
        .addHeader(RawHeader.create("Content-Encoding", "gzip"));
  }

  static Refusal nothingAt(String path) {
    return new Refusal(
        ErrorCode.NOT_FOUND,
        "Nothing is served at " + Names.quote(path) + ".",
        "The dashboard is at " + PATH + ".");
  }
}
