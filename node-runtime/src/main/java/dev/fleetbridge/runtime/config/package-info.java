/** The state folder and the config files in it. */
package dev.fleetbridge.runtime.config;
