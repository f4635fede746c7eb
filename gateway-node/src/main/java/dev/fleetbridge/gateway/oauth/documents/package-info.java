/** Client ID metadata documents: the one thing that a stranger can ask the gateway to fetch. */
package dev.fleetbridge.gateway.oauth.documents;
