/** The parser process, and the pipe between it and the device. It gets bytes and returns bytes. */
package dev.fleetbridge.device.documents.parser;
