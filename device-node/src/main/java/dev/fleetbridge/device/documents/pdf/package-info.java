/** Reading PDF files, drawing their pages, and changing which pages they have. */
package dev.fleetbridge.device.documents.pdf;
