/** What both kinds of node need from the machine they run on. */
package dev.fleetbridge.runtime;
