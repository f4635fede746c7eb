/**
 * The owner's commands, and the loopback port on which the command line reaches a running gateway.
 */
package dev.fleetbridge.gateway.owner;
