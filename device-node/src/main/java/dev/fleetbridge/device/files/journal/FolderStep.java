package dev.fleetbridge.device.files.journal;

import dev.fleetbridge.device.disk.Folder;
import java.io.IOException;
import java.util.List;

/** Creates a folder, or removes it again while it is empty. */
record FolderStep(String path, boolean creates) implements Step {
  @Override
  public List<String> paths() {
    return List.of(path);
  }

  @Override
  public Step inverse() {
    return new FolderStep(path, !creates);
  }

  @Override
  public boolean canRun(Site site) throws IOException {
    return creates
        ? site.isFree(path)
        : site.finds(
            path,
            (parent, name) -> {
              try (Folder folder = parent.folder(name)) {
                return folder.list().isEmpty();
              }
            });
  }

  @Override
  public void run(Site site, Content content, Log log) throws IOException {
    if (!canRun(site)) {
      throw Site.changedMeanwhile(path);
    }
    log.save(Content.NONE).await();
    try (Folder parent = site.folderOf(path)) {
      if (creates) {
        parent.createFolder(Site.nameOf(path), 0777);
      } else {
        parent.remove(Site.nameOf(path), true);
      }
      parent.sync();
    }
  }
}
