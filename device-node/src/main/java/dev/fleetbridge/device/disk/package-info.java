/**
 * Open folders and files that never follow a link: system calls on Linux, the JDK elsewhere. No
 * policy is applied here.
 */
package dev.fleetbridge.device.disk;
