/** The cluster, and the one entity per device that every call goes through. */
package dev.fleetbridge.gateway.sharding;
