/** The commands with which the owner operates the fleet. */
package dev.fleetbridge.cli.owner;
