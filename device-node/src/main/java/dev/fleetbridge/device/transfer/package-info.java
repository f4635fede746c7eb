/**
 * The two ends of copy_file: reading a tree into pieces, and making pieces arrive as one change.
 */
package dev.fleetbridge.device.transfer;
