/** The limits on searching. */
package dev.fleetbridge.policy.search;
