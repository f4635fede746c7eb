package dev.fleetbridge.gateway.oauth.web;

import com.nimbusds.oauth2.sdk.ParseException;
import dev.fleetbridge.gateway.oauth.OAuthFault;
import java.util.Objects;
import org.apache.pekko.http.javadsl.model.Query;

/** Reading a client's messages with Nimbus, so that whatever is wrong is the client's fault. */
final class Messages {
  private Messages() {}

  /** One of Nimbus's parse methods. */
  interface Parser<T> {
    T parse() throws ParseException;
  }

  static <T> T read(Parser<T> parser) {
    try {
      return parser.parse();
    } catch (ParseException malformed) {
      throw OAuthFault.of(
          malformed.getErrorObject() == null
              ? "invalid_request"
              : malformed.getErrorObject().getCode(),
          Objects.toString(malformed.getMessage(), "The request is malformed."));
    } catch (IllegalArgumentException unprintable) {
      // Nimbus fails to word its own refusal of a value that is not printable ASCII.
      throw OAuthFault.of("invalid_request", "A parameter is malformed.");
    }
  }

  /** RFC 6749 takes a parameter with no value for one that is absent. */
  static Query withoutBlanks(Query given) {
    return Query.create(
        given.toList().stream().filter(field -> !field.second().isBlank()).toList());
  }
}
