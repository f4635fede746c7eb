/** The owner's web console: its pages, and the JSON that they read and send. */
package dev.fleetbridge.gateway.dashboard;
