/**
 * Deleted items, kept at the top of their writable root until they are restored, expire or are
 * purged on the host.
 */
package dev.fleetbridge.device.files.trash;
