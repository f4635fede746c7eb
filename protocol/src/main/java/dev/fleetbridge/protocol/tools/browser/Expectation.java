package dev.fleetbridge.protocol.tools.browser;

import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import org.jspecify.annotations.Nullable;

/** What a page should come to show. Every part that is given must hold. */
public record Expectation(
    @Range(min = 1) @Nullable String text,
    @Range(min = 1) @Nullable String textGone,
    @Range(min = 1) @Nullable String urlContains,
    @Doc("CSS that a visible element matches.") @Range(min = 1) @Nullable String selector,
    @Default("3000") @Range(min = 0, max = 45_000) int timeoutMs) {
  public Expectation {
    if (text == null && textGone == null && urlContains == null && selector == null) {
      throw new IllegalArgumentException("Give text, text_gone, url_contains or selector.");
    }
  }
}
