package dev.fleetbridge.device.repo.symbols;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.device.disk.Stat;
import dev.fleetbridge.device.inventory.Inventory;
import dev.fleetbridge.device.inventory.KnownEntry;
import dev.fleetbridge.device.inventory.Trust;
import dev.fleetbridge.device.inventory.View;
import dev.fleetbridge.device.repo.sources.SourceText;
import dev.fleetbridge.runtime.config.Home;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/** Reads and parses the files that no memo answers for. */
public final class Outlines {
  private static final int MAX_UNWATCHED = 4096;

  private final Home home;

  /** For files whose changes give no notice, so that each use checks their version. */
  private final LinkedHashMap<Path, Versioned> unwatched = new LinkedHashMap<>(16, 0.75f, true);

  private record Versioned(Stat version, SoftReference<Outline> outline) {}

  public Outlines(Home home) {
    this.home = home;
  }

  /**
   * The outline of a source file, or null if its text lacks the name.
   *
   * @param name in lower case, or empty
   */
  @Nullable Outline read(View view, Folder folder, KnownEntry entry, String name, boolean refresh) {
    FileMemo memo = FileMemo.of(entry);
    Path path = view.path().resolve(entry.name());
    try (OpenFile file = folder.file(entry.name())) {
      Stat version = file.opened();
      // A write through another hard link gives this folder no notice.
      boolean watched = view.trust() != Trust.NONE && version.links() == 1;
      Outline outline = watched || refresh ? null : recall(path, version);
      if (outline != null) {
        return outline;
      }
      String text = SourceText.of(file);
      if (!name.isEmpty() && !Outline.fold(text).contains(name)) {
        if (watched) {
          memo.noteLackOf(name);
        }
        return null;
      }
      outline = Parser.outline(Grammars.of(requireNonNull(memo.language()), home), text);
      if (watched) {
        memo.keep(outline);
      } else if (version.isSettled()) {
        remember(path, new Versioned(version, new SoftReference<>(outline)));
      }
      return outline;
    } catch (IOException failure) {
      return failure instanceof DiskException disk && Inventory.isGone(disk)
          ? null
          : Outline.SKIPPED;
    }
  }

  private synchronized @Nullable Outline recall(Path path, Stat version) {
    Versioned known = unwatched.get(path);
    return known != null && known.version().isSameVersion(version) ? known.outline().get() : null;
  }

  private synchronized void remember(Path path, Versioned outline) {
    unwatched.put(path, outline);
    if (unwatched.size() > MAX_UNWATCHED) {
      unwatched.pollFirstEntry();
    }
  }
}
