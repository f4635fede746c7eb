/** Tools on a project's memory, which every clone of the project shares. */
package dev.fleetbridge.protocol.tools.memory;
