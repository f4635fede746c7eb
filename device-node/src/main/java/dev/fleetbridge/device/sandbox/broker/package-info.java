/**
 * Opens, makes and renames files in a command's stead, so that each name is judged at the moment of
 * its use. Seccomp hands the calls over. The command can change its memory and its folders at any
 * time, so a path is read once and turned into a handle, and both the check and the act go by that.
 */
package dev.fleetbridge.device.sandbox.broker;
