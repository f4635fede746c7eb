package dev.fleetbridge.gateway.dashboard;

import dev.fleetbridge.gateway.http.Site;
import dev.fleetbridge.gateway.http.WebRequest;
import dev.fleetbridge.gateway.http.WebResponses;
import dev.fleetbridge.gateway.owner.OwnerDesk;
import dev.fleetbridge.gateway.signin.OwnerPages;
import dev.fleetbridge.gateway.signin.OwnerSessions;
import dev.fleetbridge.gateway.signin.SignInLinks;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import org.apache.pekko.http.javadsl.model.HttpResponse;

/**
 * Everything under /dashboard. Pages and assets hold no data, so only the API asks who is there.
 */
public final class Dashboard implements Site {
  public static final int MAX_BODY_BYTES = 64 * 1024;

  private final OwnerDesk desk;
  private final OwnerSessions sessions;

  public Dashboard(OwnerDesk desk) {
    this.desk = desk;
    sessions = new OwnerSessions(desk.store(), desk.clock());
  }

  @Override
  public HttpResponse serve(WebRequest request) {
    try {
      return OwnerPages.secure(route(request));
    } catch (IOException | RuntimeException failure) {
      return OwnerPages.secure(WebResponses.of(failure));
    }
  }

  private HttpResponse route(WebRequest request) throws IOException {
    if (request.path().startsWith(Assets.PATH)) {
      return Assets.serve(request.path());
    }
    return switch (request.method() + " " + request.path()) {
      case "GET " + SignInLinks.PATH -> OwnerPages.application("Sign in", "sign-in.js");
      case "POST /dashboard/api/sign-in" -> {
        OwnerSessions.requireSameOrigin(request);
        new SignInLinks(desk.store(), desk.clock()).spend(request.json().path("link").asText());
        yield sessions.open(request);
      }
      default -> throw nothingAt(request.path());
    };
  }

  static Refusal nothingAt(String path) {
    return new Refusal(
        ErrorCode.NOT_FOUND,
        "Nothing is served at " + Names.quote(path) + ".",
        "The dashboard is at /dashboard.");
  }
}
