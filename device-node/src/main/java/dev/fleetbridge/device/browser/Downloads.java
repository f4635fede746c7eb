package dev.fleetbridge.device.browser;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.policy.browser.WebOrigin;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.tools.browser.DownloadFile;
import dev.fleetbridge.protocol.tools.browser.DownloadInfo;
import dev.fleetbridge.protocol.tools.browser.ListDownloads;

/** Starts and lists the browser's downloads. */
record Downloads(Errand errand) {
  private static final int MAX_SEARCHED = 500;

  DownloadInfo start(DownloadFile call) {
    ObjectNode tab = errand.in(call.tabId());
    return infoOf(
        call.url() == null
            ? errand.request("downloadByClick", tab.put("element", call.elementId()))
            : errand.request("downloadAddress", tab.put("url", call.url())));
  }

  ListDownloads.Result list(int limit) {
    return new ListDownloads.Result(
        errand
            .request("listDownloads", Json.object().put("limit", MAX_SEARCHED))
            .valueStream()
            .filter(
                item ->
                    errand.sites().policy().allowedDomains().isEmpty()
                        || errand.sites().admits(item.path("url").asText()))
            .limit(limit)
            .map(Downloads::infoOf)
            .toList());
  }

  private static DownloadInfo infoOf(JsonNode item) {
    return new DownloadInfo(
        item.path("path").asText(),
        item.path("state").asText(),
        item.path("bytes").asLong(),
        WebOrigin.of(item.path("url").asText())
            .map(WebOrigin::toString)
            .orElse("a page's own data"),
        item.path("error").textValue());
  }
}
