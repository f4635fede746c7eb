/** Carries copy_file from one device to another, a window of pieces at a time. */
package dev.fleetbridge.gateway.copy;
