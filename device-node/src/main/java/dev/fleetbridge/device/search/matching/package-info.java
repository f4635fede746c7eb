/**
 * Finds the lines of a text that match a pattern. Patterns are parsed here, so that ordinary ones
 * can run as an automaton and so that the text they require is known; what one character matches is
 * left to {@code java.util.regex}.
 */
package dev.fleetbridge.device.search.matching;
