package dev.fleetbridge.device.repo;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** With commands off. Without the sandbox, nothing but the tools' own care keeps the promises. */
@Tag("heavy")
class GitReadsTest {
  @TempDir static Path folder;

  @Nested
  class InTheSandbox extends Promises {
    InTheSandbox() throws IOException {
      super("commands: {sandbox: on}");
    }
  }

  @Nested
  class WithoutTheSandbox extends Promises {
    WithoutTheSandbox() throws IOException {
      super("commands: {sandbox: off}");
    }
  }

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class Promises implements GitStatePromises, GitGuardPromises {
    @AutoClose private final RepoDevice device;

    Promises(String yaml) throws IOException {
      device = new RepoDevice(folder, yaml);
    }

    @Override
    public RepoDevice device() {
      return device;
    }
  }
}
