/** What a file really is, and the refusals for one that cannot be opened. */
package dev.fleetbridge.device.documents.formats;
