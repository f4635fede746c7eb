package dev.fleetbridge.protocol.mcp;

import dev.fleetbridge.protocol.link.Listed;
import dev.fleetbridge.protocol.link.UpstreamOrBuilder;
import java.util.List;

/** The four lists that an MCP server has, and the words that the protocol uses for each. */
public enum ListKind {
  TOOLS("tools", "tools/list", "tools", "name"),
  PROMPTS("prompts", "prompts/list", "prompts", "name"),
  RESOURCES("resources", "resources/list", "resources", "uri"),
  TEMPLATES("resources", "resources/templates/list", "resourceTemplates", "uriTemplate");

  private final String capability;
  private final String method;
  private final String field;
  private final String key;

  ListKind(String capability, String method, String field, String key) {
    this.capability = capability;
    this.method = method;
    this.field = field;
    this.key = key;
  }

  public String capability() {
    return capability;
  }

  public String method() {
    return method;
  }

  /** The field of the result that holds the entries. */
  public String field() {
    return field;
  }

  /** The field of an entry that identifies it. */
  public String key() {
    return key;
  }

  public String changeNotice() {
    return "notifications/" + capability + "/list_changed";
  }

  /** Its flag in the filter of {@code subscriptions/listen}. */
  public String changeFilter() {
    return capability + "ListChanged";
  }

  public List<Listed> of(UpstreamOrBuilder server) {
    return switch (this) {
      case TOOLS -> server.getToolsList();
      case PROMPTS -> server.getPromptsList();
      case RESOURCES -> server.getResourcesList();
      case TEMPLATES -> server.getTemplatesList();
    };
  }
}
