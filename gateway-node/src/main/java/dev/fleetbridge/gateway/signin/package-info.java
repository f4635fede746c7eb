/**
 * How the owner proves who they are to a browser's gateway, and the frame of the pages that only
 * they see.
 */
package dev.fleetbridge.gateway.signin;
