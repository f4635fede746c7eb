package dev.fleetbridge.protocol.tools.browser;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.link.Attachment;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Doc;
import dev.fleetbridge.protocol.shape.Range;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Role;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

@Tool(
    name = "browser_screenshot",
    summary = "Take a picture of the viewport, or of the whole page in tiles.",
    scope = Scope.READ_BROWSER,
    effect = Effect.READS)
public record Screenshot(
    @Role(Role.Kind.HANDLE) @Nullable String tabId,
    @Default("false") boolean fullPage,
    @Doc("Where a full page starts, in CSS pixels.") @Default("0") @Range(min = 0) int offsetY,
    @Default("jpeg") Format format,
    @Doc("Longest side in pixels.") @Range(min = 200) @Nullable Integer maxSide)
    implements BrowserTool.Looking {
  public enum Format {
    JPEG,
    PNG
  }

  /**
   * The part of the page that was taken is in CSS pixels. The scale is image pixels to one of
   * those.
   */
  public record Result(
      String tabId,
      int width,
      int fromY,
      int toY,
      int pageHeight,
      double scale,
      @Nullable Integer nextOffsetY,
      @JsonIgnore List<Attachment> images)
      implements ToolResult {
    @Override
    public String render() {
      return String.format(
          Locale.ROOT,
          "%s: y %d to %d of %d, %d wide, in %s at scale %.2f%s",
          tabId,
          fromY,
          toY,
          pageHeight,
          width,
          images.size() == 1 ? "1 image" : images.size() + " tiles",
          scale,
          nextOffsetY == null ? "" : ". Go on with offset_y=" + nextOffsetY);
    }
  }
}
