/** The one place where a file's bytes become text, and text becomes bytes again. */
package dev.fleetbridge.device.text;
