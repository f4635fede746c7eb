/** Sets Markdown as a PDF: fonts for any script, lines, tables and pages. */
package dev.fleetbridge.device.documents.typesetting;
