package dev.fleetbridge.device.disk;

import java.util.Map;

/**
 * What a file keeps when its content is replaced.
 *
 * @param attributes extended attributes, which include ACLs on Linux, with values in Base64
 */
public record Metadata(int mode, int owner, int group, Map<String, String> attributes) {}
