package dev.fleetbridge.device.disk;

/** One name in a folder. */
public record Entry(String name, Kind kind) {}
