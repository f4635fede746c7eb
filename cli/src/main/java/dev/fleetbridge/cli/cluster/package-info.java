/** The commands that form a cluster of gateways, and that back a gateway up. */
package dev.fleetbridge.cli.cluster;
