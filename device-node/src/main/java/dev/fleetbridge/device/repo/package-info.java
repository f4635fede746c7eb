/** The repo toolset: a project's layout, definitions, git state and checks. */
package dev.fleetbridge.device.repo;
