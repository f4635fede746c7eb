/** The tools that read and drive a signed-in Chrome through its extension. */
package dev.fleetbridge.protocol.tools.browser;
