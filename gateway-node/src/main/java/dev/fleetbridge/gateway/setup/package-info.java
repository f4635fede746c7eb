/** Work on a gateway's folder and database as a whole: forming a cluster, backup and restore. */
package dev.fleetbridge.gateway.setup;
