package dev.fleetbridge.gateway.rest;

import dev.fleetbridge.gateway.enrollment.FleetKey;
import dev.fleetbridge.gateway.store.Fleet;
import dev.fleetbridge.gateway.store.Token;
import dev.fleetbridge.policy.Grant;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The keys of the tokens whose route is `rest`. A signature can be checked only with the key
 * itself, so each is derived from the fleet's key and is not in the database.
 */
public final class SigningKeys {
  private record Known(Fleet fleet, Map<Token, String> keys) {}

  private final FleetKey fleetKey;
  private volatile @Nullable Known known;

  public SigningKeys(FleetKey fleetKey) {
    this.fleetKey = fleetKey;
  }

  public String keyOf(String tokenId) {
    return "fbk_" + fleetKey.derive("REST key " + tokenId);
  }

  /** The scheme has no header that names a key, so each is tried. */
  Token signerOf(Signature signature, Fleet fleet) {
    return keysOf(fleet).entrySet().stream()
        .filter(key -> signature.isBy(key.getValue()))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElseThrow(
            () ->
                Signature.refuse(
                    "The signature is wrong, or its key was revoked.",
                    "Sign the exact bytes that you send. The owner makes a key with `fleetbridge token create NAME --route rest`."));
  }

  private Map<Token, String> keysOf(Fleet fleet) {
    Known last = known;
    if (last == null || !last.fleet().equals(fleet)) {
      last =
          new Known(
              fleet,
              fleet.tokens().stream()
                  .filter(token -> token.grant().route() == Grant.Route.REST)
                  .collect(Collectors.toMap(token -> token, token -> keyOf(token.id()))));
      known = last;
    }
    return last.keys();
  }
}
