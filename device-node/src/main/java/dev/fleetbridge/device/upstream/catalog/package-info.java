/** What a server lists, and what of that a device offers under which names. */
@NullMarked
package dev.fleetbridge.device.upstream.catalog;

import org.jspecify.annotations.NullMarked;
