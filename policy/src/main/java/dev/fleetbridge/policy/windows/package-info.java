/** What Windows makes of paths and program names, as rules that need no Windows to test. */
package dev.fleetbridge.policy.windows;
