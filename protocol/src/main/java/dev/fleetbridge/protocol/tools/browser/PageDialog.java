package dev.fleetbridge.protocol.tools.browser;

import dev.fleetbridge.protocol.Json;

/** An alert, confirm, prompt or beforeunload dialog, which stops its page until it is answered. */
public record PageDialog(String type, String message) {
  public String render() {
    return "A dialog is open: %s %s. Answer it with browser_handle_dialog."
        .formatted(type, Json.tree(message));
  }
}
