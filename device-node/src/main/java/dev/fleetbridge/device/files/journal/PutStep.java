package dev.fleetbridge.device.files.journal;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.device.disk.Draft;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.disk.Metadata;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.device.disk.Stat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Creates, replaces or removes a whole file. It saves the old content.
 *
 * @param before null if there is no file yet
 * @param after null to remove the file
 */
record PutStep(String path, @Nullable FileVersion before, @Nullable FileVersion after)
    implements Step {
  private static final int PRIVATE = 0600;

  @Override
  public List<String> paths() {
    return List.of(path);
  }

  @Override
  public Step inverse() {
    return new PutStep(path, after, before);
  }

  @Override
  public long savedBytes() {
    return before == null ? 0 : before.size();
  }

  @Override
  public boolean canRun(Site site) throws IOException {
    if (before == null) {
      return site.isFree(path);
    }
    return site.finds(
        path,
        (folder, name) -> {
          try (OpenFile file = folder.file(name)) {
            return before.isContentOf(file);
          }
        });
  }

  @Override
  public void run(Site site, Content content, Log log) throws IOException {
    try (Folder folder = site.folderOf(path)) {
      if (before == null) {
        create(site, folder, content, log.save(Content.NONE));
        folder.sync();
        return;
      }
      OpenFile old = folder.file(Site.nameOf(path));
      try {
        replace(site, folder, old, content, log);
        folder.sync();
      } finally {
        if (after == null) {
          // On NFS and FUSE a removed file keeps a name while it is open, and its folder may go
          // next.
          old.close();
        } else {
          log.release(old);
        }
      }
    }
  }

  @Override
  public void tidy(Site site, Content saved) throws IOException {
    if (site.finds(path, (folder, _) -> folder.stat(site.temporaryName()) != null)) {
      try (Folder folder = site.folderOf(path)) {
        folder.remove(site.temporaryName(), false);
      }
    }
  }

  private void create(Site site, Folder folder, Content content, Pending saved) throws IOException {
    FileVersion wanted = requireNonNull(after);
    try (Draft draft = draft(site, folder, content, wanted.metadata())) {
      saved.await();
      draft.publish(Site.nameOf(path), false);
    }
  }

  private void replace(Site site, Folder folder, OpenFile old, Content content, Log log)
      throws IOException {
    FileVersion found = requireNonNull(before);
    String name = Site.nameOf(path);
    if (!found.isContentOf(old)) {
      throw Site.changedMeanwhile(path);
    }
    Pending saved = log.save(Content.of(old));
    if (after == null) {
      saved.await();
      requireUntouched(folder, old, found);
      folder.remove(name, false);
      return;
    }
    Metadata kept = old.metadata();
    int mode = found.mode() == after.mode() ? kept.mode() : after.mode();
    var metadata = new Metadata(mode, kept.owner(), kept.group(), kept.attributes());
    try (Draft draft = draft(site, folder, content, metadata)) {
      saved.await();
      requireUntouched(folder, old, found);
      draft.publish(name, true);
    }
  }

  /** The last look, after the slow syncs, so that only microseconds are left unguarded. */
  private void requireUntouched(Folder folder, OpenFile old, FileVersion found) throws IOException {
    boolean settled = old.opened().isSettled();
    Stat now = settled || found.isContentOf(old) ? folder.stat(Site.nameOf(path)) : null;
    if (now == null || !now.isSameVersion(old.opened()) || now.mode() != old.opened().mode()) {
      throw Site.changedMeanwhile(path);
    }
  }

  private Draft draft(Site site, Folder folder, Content content, @Nullable Metadata metadata)
      throws IOException {
    FileVersion wanted = requireNonNull(after);
    Draft draft = folder.draft(site.temporaryName(), metadata == null ? wanted.mode() : PRIVATE);
    try {
      content.writeTo(draft.file()::append);
      if (metadata != null) {
        Trees.keep(metadata, draft.file(), Path.of(path));
      }
      draft.file().sync();
      return draft;
    } catch (IOException | RuntimeException failure) {
      draft.close();
      throw failure;
    }
  }
}
