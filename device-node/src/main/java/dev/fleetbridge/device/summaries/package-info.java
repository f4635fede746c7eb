/** summarize_file, which has the client's own model read a file. */
package dev.fleetbridge.device.summaries;
