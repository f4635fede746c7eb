/**
 * The content index: for each file, a small filter of the four-character runs in it. It can only
 * rule files out, and only after the file's stamp shows that the filter still holds.
 */
package dev.fleetbridge.device.search.index;
