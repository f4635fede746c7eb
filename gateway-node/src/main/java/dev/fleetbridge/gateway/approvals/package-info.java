/** Requests for the owner's approval, and their answers. */
package dev.fleetbridge.gateway.approvals;
