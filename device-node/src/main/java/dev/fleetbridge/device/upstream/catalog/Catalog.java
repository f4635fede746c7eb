package dev.fleetbridge.device.upstream.catalog;

import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.policy.upstream.ServerPolicy;
import dev.fleetbridge.policy.upstream.ToolRules;
import dev.fleetbridge.protocol.link.Upstream;
import java.util.List;
import java.util.Map;

/**
 * What a device offers of one server.
 *
 * @param tools by public name, as are the prompts
 * @param setAside a sentence for each entry that could not be offered
 */
public record Catalog(
    Upstream offer, Map<String, Entry> tools, Map<String, Entry> prompts, List<String> setAside) {
  /**
   * A tool or prompt.
   *
   * @param headers those that repeat its arguments, each with a JSON pointer
   */
  public record Entry(
      String ownName,
      ToolRules.Standing standing,
      boolean renamesDevice,
      Map<String, String> headers) {
    public boolean isReadOnly() {
      return standing == ToolRules.Standing.READ_ONLY;
    }
  }

  public static Catalog of(String server, ServerPolicy policy, DevicePolicy device, Lists lists) {
    var draft = new CatalogDraft(server, policy, device);
    lists.entries().forEach(draft::add);
    return draft.finish();
  }
}
