/** The zip of XML parts that Word, Excel and PowerPoint files share. */
package dev.fleetbridge.device.documents.office;
