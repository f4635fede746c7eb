/** Markdown as the flat list of blocks that the Word and PDF writers both set. */
package dev.fleetbridge.device.documents.markdown;
