package dev.fleetbridge.device.browser;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.fleetbridge.device.confinement.Place;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.policy.browser.BrowserPolicy;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.net.URLConnection;
import java.util.List;

/** Reads the files of an upload as any file tool would, so that what was judged is what is sent. */
record Uploads(Roots roots, BrowserPolicy policy) {
  ArrayNode read(List<String> paths) throws IOException {
    ArrayNode files = Json.MAPPER.createArrayNode();
    long room = policy.maxUploadBytes();
    for (String path : paths) {
      Place place = roots.locate(path);
      try (OpenFile file = roots.openFile(place)) {
        long size = file.opened().size();
        check(place, size, room);
        room -= size;
        String type = URLConnection.guessContentTypeFromName(place.name());
        files
            .addObject()
            .put("name", place.name())
            .put("type", type == null ? "" : type)
            .put("content", file.bytes(0, (int) size));
      }
    }
    return files;
  }

  private void check(Place place, long size, long room) {
    if (!policy.mayUpload(place.name())) {
      throw new Refusal(
          ErrorCode.FILE_REFUSED,
          Names.quote(place.name())
              + " is not a kind of file that may be uploaded: "
              + policy.uploadExtensions()
              + ".",
          "The owner can add its kind to browser.upload_extensions in device.yaml.");
    }
    if (size > room) {
      throw new Refusal(
          ErrorCode.FILE_REFUSED,
          "With %s, the upload is over the limit of %d bytes."
              .formatted(Names.quote(place.name()), policy.maxUploadBytes()),
          "Send less at a time. The owner can raise browser.max_upload_bytes in device.yaml.");
    }
  }
}
