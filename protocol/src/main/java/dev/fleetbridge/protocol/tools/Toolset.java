package dev.fleetbridge.protocol.tools;

import dev.fleetbridge.protocol.tools.browser.BrowserTool;
import dev.fleetbridge.protocol.tools.commands.CommandTool;
import dev.fleetbridge.protocol.tools.desktop.DesktopTool;
import dev.fleetbridge.protocol.tools.documents.DocumentTool;
import dev.fleetbridge.protocol.tools.files.FileTool;
import dev.fleetbridge.protocol.tools.fleet.FleetTool;
import dev.fleetbridge.protocol.tools.memory.MemoryTool;
import dev.fleetbridge.protocol.tools.policy.PolicyTool;
import dev.fleetbridge.protocol.tools.repo.RepoToolset;
import dev.fleetbridge.protocol.tools.search.SearchTool;
import dev.fleetbridge.protocol.tools.workflow.WorkflowTool;
import dev.fleetbridge.protocol.tools.workspace.WorkspaceTool;

/** The groups in which tools are listed. Each is a sealed interface whose records are its tools. */
public enum Toolset {
  FILES(FileTool.class, true),
  SEARCH(SearchTool.class, true),
  COMMANDS(CommandTool.class, true),
  DOCUMENTS(DocumentTool.class, true),
  FLEET(FleetTool.class, true),
  /** Its tools are not declared here: each device lists those of its own MCP servers. */
  UPSTREAM(UpstreamCall.class, true),
  DESKTOP(DesktopTool.class, false),
  WORKSPACE(WorkspaceTool.class, false),
  REPO(RepoToolset.class, false),
  WORKFLOW(WorkflowTool.class, false),
  MEMORY(MemoryTool.class, false),
  POLICY(PolicyTool.class, false),
  BROWSER(BrowserTool.class, false);

  private final Class<? extends ToolCall> type;
  private final boolean listedByDefault;

  Toolset(Class<? extends ToolCall> type, boolean listedByDefault) {
    this.type = type;
    this.listedByDefault = listedByDefault;
  }

  public Class<? extends ToolCall> type() {
    return type;
  }

  public boolean listedByDefault() {
    return listedByDefault;
  }
}
