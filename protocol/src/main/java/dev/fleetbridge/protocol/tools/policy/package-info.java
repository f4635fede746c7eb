/**
 * The policy toolset. No tool approves anything: a model must never hold the means to approve
 * itself.
 */
package dev.fleetbridge.protocol.tools.policy;
