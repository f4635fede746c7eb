/** Reading, editing and writing Word files. */
package dev.fleetbridge.device.documents.word;
