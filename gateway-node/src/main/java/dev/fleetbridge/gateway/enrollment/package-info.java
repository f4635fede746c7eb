/** The fleet's certificate authority, and the exchange of an invite for a certificate. */
package dev.fleetbridge.gateway.enrollment;
