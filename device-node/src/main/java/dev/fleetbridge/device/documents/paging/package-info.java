/** Choosing pages, finding text, and cutting a reply to its room. */
package dev.fleetbridge.device.documents.paging;
