/** Which paths the file tools may see and change. */
package dev.fleetbridge.policy.files;
