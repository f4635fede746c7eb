package dev.fleetbridge.device.files;

import dev.fleetbridge.device.disk.Disk;

/** The same promises, kept through the JDK alone. */
class PortableEditingTest extends EditingTest {
  @Override
  Disk disk() {
    return Disk.PORTABLE;
  }
}
