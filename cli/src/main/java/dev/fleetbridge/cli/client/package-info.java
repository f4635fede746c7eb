/** The commands that call tools, with a token's powers and never the owner's. */
package dev.fleetbridge.cli.client;
