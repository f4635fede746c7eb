/** Linux system calls that the JDK does not offer, through the foreign function API. */
package dev.fleetbridge.device.linux;
