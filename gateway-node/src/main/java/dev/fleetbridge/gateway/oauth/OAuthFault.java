package dev.fleetbridge.gateway.oauth;

import java.util.Objects;

/** A refusal in OAuth's own words, which clients act on by its code. */
public final class OAuthFault extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;
  private final String code;

  public OAuthFault(int status, String code, String description) {
    // RFC 6749 allows a description only printable ASCII, without quotes and backslashes.
    super(description.replace('"', '\'').replaceAll("[^ -\\[\\]-~]", "?"), null, false, false);
    this.status = status;
    this.code = code;
  }

  public static OAuthFault of(String code, String description) {
    return new OAuthFault(400, code, description);
  }

  static OAuthFault invalidGrant(String why) {
    return of("invalid_grant", why + " Sign in again.");
  }

  static OAuthFault tooOften(String description) {
    return new OAuthFault(429, "temporarily_unavailable", description);
  }

  public int status() {
    return status;
  }

  public String code() {
    return code;
  }

  public String description() {
    return Objects.requireNonNull(getMessage());
  }
}
