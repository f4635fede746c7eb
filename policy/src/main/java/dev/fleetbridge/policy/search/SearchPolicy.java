package dev.fleetbridge.policy.search;

/** The {@code search} section of device.yaml. */
public record SearchPolicy() {}
