/** Finds secrets, risky calls and notes in files and in diffs. */
package dev.fleetbridge.device.repo.review;
