/** How a tool is declared, once, as a record. Each toolset has a package below this one. */
package dev.fleetbridge.protocol.tools;
