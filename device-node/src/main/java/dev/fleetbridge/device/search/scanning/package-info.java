/** What a search's threads do: read folders, filter names and scan files for lines. */
package dev.fleetbridge.device.search.scanning;
