/** Running a node under the OS's service manager: systemd, launchd or Task Scheduler. */
package dev.fleetbridge.cli.service;
