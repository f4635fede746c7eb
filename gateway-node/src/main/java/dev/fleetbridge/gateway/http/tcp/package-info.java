/**
 * Sockets for Pekko HTTP. Pekko's own put an actor and a second wake-up between each socket and its
 * stream.
 */
package dev.fleetbridge.gateway.http.tcp;
