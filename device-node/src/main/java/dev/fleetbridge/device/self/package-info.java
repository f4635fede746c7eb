/** What a device says about itself: its offer to the gateway, the machine, and its policy. */
package dev.fleetbridge.device.self;
