/** Pure decisions about who may do what. Nothing here does I/O. */
package dev.fleetbridge.policy;
