package dev.fleetbridge.gateway.oauth.web;

import dev.fleetbridge.gateway.http.Site;
import dev.fleetbridge.gateway.http.WebRequest;
import dev.fleetbridge.gateway.http.WebResponses;
import dev.fleetbridge.gateway.oauth.Caps;
import dev.fleetbridge.gateway.oauth.Client;
import dev.fleetbridge.gateway.oauth.Consent;
import dev.fleetbridge.gateway.oauth.OAuthFault;
import dev.fleetbridge.gateway.oauth.documents.ClientDocuments;
import dev.fleetbridge.gateway.signin.OwnerPages;
import dev.fleetbridge.gateway.signin.OwnerSessions;
import dev.fleetbridge.gateway.store.Device;
import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.audit.AuditRecord;
import java.net.URI;
import java.util.List;
import org.apache.pekko.http.javadsl.model.HttpResponse;
import org.apache.pekko.http.javadsl.model.Query;

/**
 * /authorize. The owner is identified first, so a stranger can cause no fetch, no redirect and no
 * write. The request stays in the URL and is checked again with the answer.
 */
final class ConsentSite implements Site {
  private final AuthorizationServer server;
  private final OwnerSessions sessions;
  private final ClientDocuments documents;

  ConsentSite(AuthorizationServer server) {
    this.server = server;
    sessions = new OwnerSessions(server.store(), server.clock());
    documents = ClientDocuments.onTheInternet(server.config().redirects(), server.clock());
  }

  @Override
  public HttpResponse serve(WebRequest request) {
    return sessions.challenge(request).orElseGet(() -> serveOwner(request));
  }

  private HttpResponse serveOwner(WebRequest request) {
    Petition petition;
    try {
      Query query = Messages.withoutBlanks(request.query());
      petition = Petition.of(server, clientOf(query), query);
    } catch (OAuthFault fault) {
      return ConsentPage.refusal(fault.description());
    }
    try {
      return decide(petition, petition.challenge(), request.form());
    } catch (OAuthFault fault) {
      return leave(petition.refused(fault));
    }
  }

  private Client clientOf(Query query) {
    query
        .toMultiMap()
        .forEach(
            (name, values) -> {
              if (values.size() > 1 && !name.equals("resource")) {
                throw OAuthFault.of("invalid_request", Names.quote(name) + " is given twice.");
              }
            });
    String id = query.getOrElse("client_id", "");
    if (!id.contains("://")) {
      return server
          .clients()
          .find(id)
          .orElseThrow(
              () ->
                  OAuthFault.of(
                      "invalid_client",
                      "The client is unknown here. Remove this server from it, and add it again."));
    }
    if (!server.config().clientDocuments()) {
      throw OAuthFault.of("invalid_client", "oauth.client_documents is off in gateway.yaml.");
    }
    return documents.find(id);
  }

  private HttpResponse decide(Petition petition, String challenge, Query form) {
    Caps caps = server.config().caps();
    List<Device> devices = caps.devicesOf(server.directory().current());
    var page = new ConsentPage(petition, caps, devices);
    return switch (form.getOrElse("decision", "")) {
      case "allow" -> {
        Ticks ticks = Ticks.in(form);
        try {
          yield allow(petition, challenge, ticks.toGrant(caps, devices));
        } catch (Refusal incomplete) {
          yield page.showing(ticks, incomplete.problem()).withStatus(400);
        }
      }
      case "deny" -> {
        server.audit().note(AuditRecord.event("consent_denied", null, petition.client().id()));
        throw OAuthFault.of("access_denied", "The owner said no.");
      }
      default -> page.showing(Ticks.atFirst(devices, petition.resourcePath()), null);
    };
  }

  /** Nothing that gives access is done off the record. */
  private HttpResponse allow(Petition petition, String challenge, Grant grant) {
    Client client = petition.client();
    String detail = client.id() + " at " + petition.redirect() + " " + Json.text(grant);
    server
        .audit()
        .appendDurably(AuditRecord.event("consent_given", null, detail))
        .toCompletableFuture()
        .join();
    var consent =
        new Consent(client.id(), petition.redirect(), challenge, grant, server.issuer().resource());
    return leave(petition.granted(server.codes().issue(client, consent)));
  }

  private static HttpResponse leave(URI to) {
    return OwnerPages.secure(WebResponses.redirect(to.toASCIIString()));
  }
}
