package dev.fleetbridge.device.browser;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Attachment;
import dev.fleetbridge.protocol.tools.browser.GetPageState;
import dev.fleetbridge.protocol.tools.browser.Screenshot;
import java.util.ArrayList;
import java.util.Base64;

/** Takes pictures that a model can accept: a tall page comes in tiles, and a wide one is scaled. */
record Screenshots(Errand errand) {
  private static final int MAX_TILES = 8;

  /** Five million characters in Base64, which is what model APIs take. */
  private static final int MAX_IMAGE_BYTES = 3_750_000;

  private static final int ENOUGH_BYTES = 6_000_000;

  Screenshot.Result take(Screenshot call) {
    GetPageState.Result state = new Reading(errand).state(call.tabId());
    GetPageState.Viewport view = state.viewport();
    if (view == null) {
      throw new Refusal(
          ErrorCode.DIALOG_OPEN,
          "A dialog stops the page.",
          "Answer it with browser_handle_dialog.");
    }
    int bound = errand.sites().policy().screenshotMaxSide();
    int maxSide = call.maxSide() == null ? bound : Math.min(bound, call.maxSide());
    boolean full = call.fullPage();
    int width = Math.max(1, full ? Math.max(view.width(), view.pageWidth()) : view.width());
    int from = full ? call.offsetY() : view.scrollY();
    int end = full ? view.pageHeight() : from + view.height();
    if (from >= end) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "The page ends at y " + end + ".",
          "Give a smaller offset_y.");
    }
    double scale = Math.min(1, (double) maxSide / (full ? width : Math.max(width, view.height())));
    int tileHeight = full ? (int) (maxSide / scale) : view.height();
    var tiles = new ArrayList<Attachment>();
    int y = from;
    for (int bytes = 0; y < end && tiles.size() < MAX_TILES && bytes < ENOUGH_BYTES; ) {
      int height = Math.min(tileHeight, end - y);
      tiles.add(
          capture(
              call,
              state.tab().tabId(),
              Json.object()
                  .put("x", full ? 0 : view.scrollX())
                  .put("y", y)
                  .put("width", width)
                  .put("height", height)
                  .put("scale", scale / view.pixelRatio())));
      bytes += tiles.getLast().getData().size();
      y += height;
    }
    return new Screenshot.Result(
        state.tab().tabId(), width, from, y, view.pageHeight(), scale, y < end ? y : null, tiles);
  }

  private Attachment capture(Screenshot call, String tabId, ObjectNode clip) {
    String format = Names.of(call.format());
    ObjectNode params =
        errand
            .in(tabId)
            .put("format", format)
            .put("beyond_viewport", call.fullPage())
            .set("clip", clip);
    byte[] image = Base64.getDecoder().decode(errand.request("capture", params).asText());
    if (image.length > MAX_IMAGE_BYTES) {
      throw new Refusal(
          ErrorCode.TOO_LARGE,
          "The picture takes " + image.length + " bytes.",
          "Use format jpeg, or a smaller max_side.");
    }
    return Attachment.newBuilder()
        .setMimeType("image/" + format)
        .setData(ByteString.copyFrom(image))
        .build();
  }
}
