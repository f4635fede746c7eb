package dev.fleetbridge.protocol.tools;

/** What a tool can do to a machine. It sets the MCP hints and how the call is audited. */
public enum Effect {
  /** Changes nothing that outlasts the caller's own searches and cursors. Safe to repeat. */
  READS,
  /** Adds something and takes nothing away. */
  ADDS,
  /** May replace or remove data, or end a process. */
  DESTROYS,
  /** Runs or steers a program, which may do any of these. */
  RUNS_PROGRAMS;

  /** A change runs at most once, and only after its audit record is durable. */
  public boolean changes() {
    return this != READS;
  }
}
