/**
 * Byte-exact changes to text: exact replacements, whole rewrites, and the help given when text is
 * not found.
 */
package dev.fleetbridge.device.files.editing;
