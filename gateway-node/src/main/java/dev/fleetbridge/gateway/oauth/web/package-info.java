/** The OAuth endpoints and the consent page. Nimbus reads and writes the protocol's messages. */
package dev.fleetbridge.gateway.oauth.web;
