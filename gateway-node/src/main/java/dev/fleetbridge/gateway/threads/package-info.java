/** How a call's steps share threads, so that few of them have to wake another. */
package dev.fleetbridge.gateway.threads;
