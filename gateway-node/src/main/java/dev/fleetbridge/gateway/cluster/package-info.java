/**
 * Several gateways as one: joining through the database, and what they say to each other over
 * Artery.
 */
package dev.fleetbridge.gateway.cluster;
