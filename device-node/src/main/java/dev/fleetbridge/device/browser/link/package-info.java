/** The loopback WebSocket to the browser extension, and the pairing that guards it. */
package dev.fleetbridge.device.browser.link;
