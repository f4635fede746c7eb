package dev.fleetbridge.device.calls;

import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.protocol.link.Call;
import dev.fleetbridge.protocol.tools.Effect;

/** Jobs for tests that run a worker's code without a device around it. */
public final class TestJobs {
  private TestJobs() {}

  public static Job unrestricted() {
    return new Job(
        Call.newBuilder().setCallerId("alice").build(), Effect.DESTROYS, Profile.FULL, _ -> {});
  }
}
