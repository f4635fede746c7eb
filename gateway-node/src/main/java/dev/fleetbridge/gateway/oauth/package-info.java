/** The gateway as its own OAuth 2.1 authorization server: clients, grants and their tokens. */
package dev.fleetbridge.gateway.oauth;
