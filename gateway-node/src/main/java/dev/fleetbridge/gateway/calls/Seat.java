package dev.fleetbridge.gateway.calls;

import dev.fleetbridge.gateway.store.Workspace;
import org.jspecify.annotations.Nullable;

/**
 * A caller's place in a workspace.
 *
 * @param bindingHash null unless a chat's binding led there
 */
public record Seat(Workspace workspace, @Nullable String bindingHash) {}
