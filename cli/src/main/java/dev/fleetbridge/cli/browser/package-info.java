/** The command that pairs a browser with this machine's device. */
package dev.fleetbridge.cli.browser;
