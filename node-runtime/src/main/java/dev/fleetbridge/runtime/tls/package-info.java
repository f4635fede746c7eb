/** Keys, certificates and the TLS contexts built from them. */
package dev.fleetbridge.runtime.tls;
