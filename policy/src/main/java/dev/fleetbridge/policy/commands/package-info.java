/** Which commands may run, and how risky they are. */
package dev.fleetbridge.policy.commands;
