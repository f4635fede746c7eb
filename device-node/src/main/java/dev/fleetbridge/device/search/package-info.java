/**
 * The search tools. Each search has a supervised worker actor, which runs it on a few threads and
 * restarts when one of them stalls. What a search has found and has yet to do is kept outside the
 * worker.
 */
package dev.fleetbridge.device.search;
