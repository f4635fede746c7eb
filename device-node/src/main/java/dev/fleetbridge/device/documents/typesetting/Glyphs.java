package dev.fleetbridge.device.documents.typesetting;

/**
 * Glyphs of one font, from left to right.
 *
 * @param font its name among the pages' resources
 * @param codes one byte for each glyph, in hexadecimal
 * @param width at a size of 1
 */
record Glyphs(String font, String codes, double width) {}
