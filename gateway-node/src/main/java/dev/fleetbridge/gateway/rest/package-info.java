/** POST /api/v1/tool: any tool as plain JSON, under an HMAC signature. */
package dev.fleetbridge.gateway.rest;
