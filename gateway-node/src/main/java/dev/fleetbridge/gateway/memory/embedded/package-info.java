/** The memory that needs no set-up: rows in the gateway's database, and a word index of them. */
package dev.fleetbridge.gateway.memory.embedded;
