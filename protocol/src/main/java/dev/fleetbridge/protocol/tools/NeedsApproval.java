package dev.fleetbridge.protocol.tools;

/** A gateway's tool that waits for the owner under every profile, since no device judges it. */
public interface NeedsApproval {
  /** The kind of risk, as approvals name it. */
  String risk();

  /** A sentence for the owner. */
  String why();
}
