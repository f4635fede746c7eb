/**
 * The database: tokens, devices and invites, and the copy of them that calls are checked against.
 */
package dev.fleetbridge.gateway.store;
