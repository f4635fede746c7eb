package dev.fleetbridge.device.browser;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.Json;

/**
 * A tab as the extension sees it.
 *
 * @param shared whether the person lets assistants act outside the group
 * @param ownerPage whether it shows one of Fleetbridge's own pages
 */
record TabFacts(
    int id,
    String url,
    String title,
    boolean active,
    boolean loading,
    boolean inGroup,
    boolean shared,
    boolean ownerPage) {
  static TabFacts of(JsonNode json) {
    return Json.MAPPER.convertValue(json, TabFacts.class);
  }
}
