/** apply_patch: reads diffs as git and as models write them, and plans them as one change. */
package dev.fleetbridge.device.files.patch;
