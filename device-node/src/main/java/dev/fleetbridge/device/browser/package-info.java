/** Decides what each caller may do in the person's browser, and asks the extension to do it. */
package dev.fleetbridge.device.browser;
