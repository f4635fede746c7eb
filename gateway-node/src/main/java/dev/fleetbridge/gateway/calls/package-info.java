/** The one path of every tool call through the gateway: grant, approval, audit, delivery. */
package dev.fleetbridge.gateway.calls;
