/** How the command line talks to the gateway on its own machine. */
package dev.fleetbridge.runtime.control;
