/** Runs a project's commands as run_command would, and reports what failed first. */
package dev.fleetbridge.device.repo.checks;
