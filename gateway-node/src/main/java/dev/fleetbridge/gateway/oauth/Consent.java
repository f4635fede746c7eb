package dev.fleetbridge.gateway.oauth;

import dev.fleetbridge.policy.Grant;

/**
 * What the owner allowed, and everything that its code is bound to.
 *
 * @param challenge the S256 hash of the client's PKCE verifier
 */
public record Consent(
    String clientId, String redirectUri, String challenge, Grant grant, String resource) {}
