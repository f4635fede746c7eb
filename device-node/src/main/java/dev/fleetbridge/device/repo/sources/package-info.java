/** The files of a project, as the search inventory knows them. */
package dev.fleetbridge.device.repo.sources;
