/** What every part of Fleetbridge agrees on: errors, scopes, ids and JSON. No I/O. */
package dev.fleetbridge.protocol;
