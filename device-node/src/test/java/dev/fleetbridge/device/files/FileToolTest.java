package dev.fleetbridge.device.files;

import dev.fleetbridge.device.disk.Disk;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test its own device and root. */
abstract class FileToolTest {
  @TempDir Path base;
  FileDevice files;

  Disk disk() {
    return Disk.best();
  }

  @BeforeEach
  void startDevice() throws IOException {
    files = new FileDevice(base, disk(), "");
  }

  @AfterEach
  void stopDevice() {
    files.close();
  }
}
