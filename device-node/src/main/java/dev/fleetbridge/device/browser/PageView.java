package dev.fleetbridge.device.browser;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.tools.browser.PageLines;

/**
 * A page as lines.
 *
 * @param document differs once another page has been loaded
 * @param partial whether the page held more than a view can
 */
record PageView(String document, String url, String title, String text, boolean partial) {
  private static final int MAX_URL_CHARS = 500;

  static PageView of(JsonNode json) {
    return new PageView(
        json.path("document").asText(),
        shortened(json.path("url").asText()),
        json.path("title").asText(),
        json.path("text").asText(),
        json.path("partial").asBoolean());
  }

  static String shortened(String url) {
    return url.length() > MAX_URL_CHARS ? url.substring(0, MAX_URL_CHARS) + "…" : url;
  }

  /** Whole lines from an offset, and at least one, so that paging always moves on. */
  PageLines stretch(String tabId, int offset, int maxChars) {
    int lines = 0;
    int from = 0;
    int to = 0;
    int next = offset;
    for (int start = 0, end; (end = text.indexOf('\n', start)) >= 0; start = end + 1, lines++) {
      if (lines == offset) {
        from = start;
      }
      if (lines == offset || (lines > offset && end - from <= maxChars)) {
        to = end;
        next = lines + 1;
      }
    }
    return new PageLines(
        tabId,
        url,
        title,
        text.substring(from, to),
        offset,
        lines,
        next < lines ? next : null,
        partial);
  }
}
