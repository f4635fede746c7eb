package dev.fleetbridge.gateway.store;

import dev.fleetbridge.policy.Grant;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Sha256;
import java.time.Instant;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The tokens table. A secret is shown once and kept only as its hash. */
public record Tokens(Store store) {
  private static final int ID_BYTES = 8;

  /** Returns the secret, which may follow from the token's id. */
  public String create(String name, Grant grant, Instant now, UnaryOperator<String> secretOfId) {
    String id = Secrets.hex(ID_BYTES);
    String secret = secretOfId.apply(id);
    int added =
        store.revise(
            database ->
                database.execute(
                    "INSERT INTO tokens (id, name, secret_hash, access, created_at) VALUES (?, ?, ?, ?, ?) ON CONFLICT (name) DO NOTHING",
                    id,
                    name,
                    Sha256.hex(secret),
                    Json.text(grant),
                    now.toEpochMilli()));
    if (added == 0) {
      throw new Refusal(
          ErrorCode.ALREADY_EXISTS,
          "There is a token named " + name + " already.",
          "Choose another name, or run `fleetbridge token revoke " + name + "` first.");
    }
    return secret;
  }

  public boolean revoke(String name) {
    return store.revise(
        database -> {
          database.execute(
              "DELETE FROM approvals WHERE caller_id IN (SELECT id FROM tokens WHERE name = ?)",
              name);
          return database.execute("DELETE FROM tokens WHERE name = ?", name) > 0;
        });
  }

  Map<String, Token> bySecretHash() {
    return store.read(
        database ->
            database
                .createQuery("SELECT * FROM tokens")
                .map((row, _) -> Map.entry(row.getString("secret_hash"), Token.of(row)))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
  }
}
