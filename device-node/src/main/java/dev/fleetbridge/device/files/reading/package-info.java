/** The file tools that only look: reads, listings and facts about a path. */
package dev.fleetbridge.device.files.reading;
