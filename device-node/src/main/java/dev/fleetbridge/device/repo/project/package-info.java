/**
 * What a project is built with, the commands that check it, and the tests that a change can reach.
 */
package dev.fleetbridge.device.repo.project;
