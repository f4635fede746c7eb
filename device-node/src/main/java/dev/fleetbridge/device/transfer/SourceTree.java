package dev.fleetbridge.device.transfer;

import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.Entry;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.disk.Stat;
import dev.fleetbridge.policy.files.PathRules;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.CopyEntry;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Lists what a copy will send, parents first. Hidden names never leave, not even as names. */
final class SourceTree {
  private final Roots roots;
  private final Allowance allowance;
  private final List<CopyEntry> entries = new ArrayList<>();
  private final Omissions omissions = new Omissions();

  SourceTree(Roots roots, Allowance allowance) {
    this.roots = roots;
    this.allowance = allowance;
  }

  List<CopyEntry> entries() {
    return entries;
  }

  Omissions omissions() {
    return omissions;
  }

  void add(int depth, String name, Stat stat) {
    var entry = CopyEntry.newBuilder().setDepth(depth).setName(name).setMode(stat.mode());
    add(stat.isFolder() ? entry.setFolder(true) : entry.setFileBytes(stat.size()));
  }

  /** Adds everything below a folder, which the copy knows by this prefix. */
  void addBelow(Folder folder, int depth, String prefix) throws DiskException {
    for (String name : folder.list().stream().map(Entry::name).sorted().toList()) {
      if (!roots.hides(folder.path(), name)) {
        addEntry(folder, depth, prefix, name);
      } else if (!name.equals(PathRules.TRASH)) {
        omissions.add(prefix + "*: an entry that is hidden on the source");
      }
    }
  }

  private void addEntry(Folder folder, int depth, String prefix, String name) throws DiskException {
    Stat stat = folder.stat(name);
    if (stat == null) {
      throw changed(folder.path().resolve(name));
    }
    switch (stat.kind()) {
      case FILE -> add(depth, name, stat);
      case DIRECTORY -> {
        add(depth, name, stat);
        try (Folder below = folder.folder(name)) {
          addBelow(below, depth + 1, prefix + name + "/");
        }
      }
      case SYMLINK ->
          add(
              CopyEntry.newBuilder()
                  .setDepth(depth)
                  .setName(name)
                  .setLinkTarget(folder.readLink(name)));
      case OTHER -> omissions.add(prefix + name + ": a FIFO, socket or device");
    }
  }

  private void add(CopyEntry.Builder entry) {
    entries.add(entry.build());
    allowance.count(entries.getLast());
  }

  static Refusal changed(Path path) {
    return new Refusal(
        ErrorCode.CONFLICT,
        path + " changed while it was being copied, so nothing arrived.",
        "Copy again when nothing is writing to it.");
  }
}
