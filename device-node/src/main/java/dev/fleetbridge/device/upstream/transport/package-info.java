/** JSON-RPC with one upstream server, over a child's pipes or Streamable HTTP. */
package dev.fleetbridge.device.upstream.transport;
