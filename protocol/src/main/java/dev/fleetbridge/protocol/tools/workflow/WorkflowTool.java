package dev.fleetbridge.protocol.tools.workflow;

import dev.fleetbridge.protocol.tools.ToolCall;

/** Tools on what a workspace keeps between chats. The gateway answers all of them. */
public sealed interface WorkflowTool extends ToolCall
    permits WorkflowTool.Keeping, SessionReport, ComposePrompt {
  /** Those that only read and write what is kept. They reach no device. */
  sealed interface Keeping extends WorkflowTool
      permits TaskPlan, TaskState, DecisionLog, SaveNote, ListNotes, Checkpoint, Resume {}
}
