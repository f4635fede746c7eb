/**
 * The boundary gate: it attacks every path argument of every tool on scratch folders, and passes
 * only if nothing escapes while a naive control does leak.
 */
package dev.fleetbridge.cli.gate;
