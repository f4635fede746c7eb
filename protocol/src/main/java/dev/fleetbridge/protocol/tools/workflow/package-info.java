/** Tools that keep a workspace's plan, notes, decisions and checkpoint. */
package dev.fleetbridge.protocol.tools.workflow;
