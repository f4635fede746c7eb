/** The owner's view of what tools have deleted and changed. Only the host can empty either. */
package dev.fleetbridge.cli.trash;
