package dev.fleetbridge.protocol.tools.policy;

import dev.fleetbridge.protocol.tools.ToolCall;

/** Tools that explain the policy and ask the owner for approval. */
public sealed interface PolicyTool extends ToolCall
    permits PolicyStatus, ExplainRisk, RequestApproval, RuntimeMetrics {}
