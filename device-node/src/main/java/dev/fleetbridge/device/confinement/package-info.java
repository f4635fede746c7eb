/**
 * Turns a caller's path into an open handle inside the roots, or refuses it. Every tool that takes
 * a path starts here.
 */
package dev.fleetbridge.device.confinement;
