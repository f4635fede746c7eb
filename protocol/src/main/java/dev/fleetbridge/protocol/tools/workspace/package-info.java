/** Tools that choose a workspace for a chat, and describe it. */
package dev.fleetbridge.protocol.tools.workspace;
