/** The documents toolset: PDF, Word, Excel and PowerPoint files. */
package dev.fleetbridge.protocol.tools.documents;
