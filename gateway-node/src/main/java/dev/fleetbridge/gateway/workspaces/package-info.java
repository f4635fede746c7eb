/** Workspaces: which one a chat is in, what each keeps between chats, and its overviews. */
package dev.fleetbridge.gateway.workspaces;
