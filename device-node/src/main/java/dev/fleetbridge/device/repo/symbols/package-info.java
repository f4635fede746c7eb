/**
 * Definitions, parsed with tree-sitter. A file is parsed when a call first needs it, and the result
 * stays with its entry in the inventory until the file changes.
 */
package dev.fleetbridge.device.repo.symbols;
