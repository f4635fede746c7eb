/** JSON-RPC with one upstream server, over a child's pipes or Streamable HTTP. */
@NullMarked
package dev.fleetbridge.device.upstream.transport;

import org.jspecify.annotations.NullMarked;
