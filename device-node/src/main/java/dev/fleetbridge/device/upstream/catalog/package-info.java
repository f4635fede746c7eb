/** What a server lists, and what of that a device offers under which names. */
package dev.fleetbridge.device.upstream.catalog;
