/** Excel workbooks: their cells as a user sees them, and writes that leave all else alone. */
package dev.fleetbridge.device.documents.sheets;
