/**
 * Git. Reads run in a read-only sandbox, with no program that a config names and no content that
 * the deny list hides. Everything else is a command.
 */
package dev.fleetbridge.device.repo.git;
