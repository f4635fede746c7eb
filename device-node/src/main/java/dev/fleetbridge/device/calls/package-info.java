/**
 * What every call passes on a device: validation, policy, audit, the deadline and the at-most-once
 * ledger.
 */
package dev.fleetbridge.device.calls;
