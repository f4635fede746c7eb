package dev.fleetbridge.protocol.tools.desktop;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.Effect;
import dev.fleetbridge.protocol.tools.Tool;
import dev.fleetbridge.protocol.tools.ToolResult;

@Tool(
    name = "media_inventory",
    summary = "Count cameras, microphones and speakers without opening them.",
    scope = Scope.DISCOVER_MEDIA,
    effect = Effect.READS)
public record MediaInventory() implements DesktopTool {

  /** Counts of device nodes. */
  public record Result(
      int cameraDeviceHints, int microphoneDeviceHints, int speakerDeviceHints, String limitations)
      implements ToolResult {
    @Override
    public String render() {
      return "%d camera, %d microphone and %d speaker devices\n%s"
          .formatted(cameraDeviceHints, microphoneDeviceHints, speakerDeviceHints, limitations);
    }
  }
}
