/** The append-only record of what a node was asked and what it did. */
package dev.fleetbridge.runtime.audit;
