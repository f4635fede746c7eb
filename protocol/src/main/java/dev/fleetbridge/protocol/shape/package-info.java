/**
 * One record declaration gives a JSON Schema, validation and binding, for tool arguments and config
 * alike.
 */
package dev.fleetbridge.protocol.shape;
