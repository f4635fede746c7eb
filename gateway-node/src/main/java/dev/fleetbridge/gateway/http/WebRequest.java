package dev.fleetbridge.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.shape.Shapes;
import java.util.function.Consumer;
import org.apache.pekko.http.javadsl.model.HttpHeader;
import org.apache.pekko.http.javadsl.model.HttpRequest;
import org.apache.pekko.http.javadsl.model.Query;
import org.apache.pekko.http.scaladsl.model.IllegalUriException;

/** A request to a {@link Site}, with its whole body. A header or field that is absent is empty. */
public final class WebRequest {
  private final HttpRequest http;
  private final byte[] body;
  private final String peer;
  private final Consumer<String> speaksFor;

  public WebRequest(HttpRequest http, byte[] body, String peer, Consumer<String> speaksFor) {
    this.http = http;
    this.body = body;
    this.peer = peer;
    this.speaksFor = speaksFor;
  }

  public HttpRequest http() {
    return http;
  }

  public byte[] body() {
    return body;
  }

  /** The IP address at the other end, which behind a proxy is the proxy's. */
  public String peer() {
    return peer;
  }

  /** Counts its connection among that token's, once the token has proved good. */
  public void isFrom(Token token) {
    speaksFor.accept(token.id());
  }

  public String method() {
    return http.method().value();
  }

  public String path() {
    return http.getUri().path();
  }

  /** The path with its query, as sent. */
  public String target() {
    return path() + http.getUri().rawQueryString().map(query -> "?" + query).orElse("");
  }

  public String header(String name) {
    return http.getHeader(name).map(HttpHeader::value).orElse("");
  }

  public String bearer() {
    return new Headers(http).bearer;
  }

  public Query query() {
    return fields(http.getUri().rawQueryString().orElse(""));
  }

  /** The fields of a posted form, and none if the body is something else. */
  public Query form() {
    return http.entity().getContentType().mediaType().subType().equals("x-www-form-urlencoded")
        ? fields(new String(body, UTF_8))
        : Query.EMPTY;
  }

  public JsonNode json() {
    return Json.parse(body);
  }

  public <T> T json(Class<T> record) {
    return Shapes.read(record, json());
  }

  private static Query fields(String encoded) {
    try {
      return encoded.isEmpty() ? Query.EMPTY : Query.create(encoded);
    } catch (IllegalUriException malformed) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "The query or form is malformed.",
          "Percent-encode each name and value.");
    }
  }
}
