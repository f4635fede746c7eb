package dev.fleetbridge.device.files.journal;

import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.Folder;
import java.io.IOException;
import java.util.List;

/**
 * Moves a file, link or folder to a free name. Deleting to the trash and restoring are moves too.
 *
 * @param fingerprint of what is moved, as {@link Survey} takes it
 */
record MoveStep(String from, String to, String fingerprint) implements Step {
  private static final String ITEM = "item";

  @Override
  public List<String> paths() {
    return List.of(from, to);
  }

  @Override
  public Step inverse() {
    return new MoveStep(to, from, fingerprint);
  }

  @Override
  public boolean canRun(Site site) throws IOException {
    return site.isFree(to) && site.finds(from, (folder, name) -> isExpected(site, folder, name));
  }

  @Override
  public void run(Site site, Content content, Log log) throws IOException {
    try (Folder source = site.folderOf(from);
        Folder target = site.folderOf(to)) {
      log.save(Content.NONE).await();
      if (!isExpected(site, source, Site.nameOf(from))) {
        throw Site.changedMeanwhile(from);
      }
      try {
        source.rename(Site.nameOf(from), target, Site.nameOf(to), false);
      } catch (DiskException e) {
        if (e.reason() != DiskException.Reason.OTHER_FILE_SYSTEM) {
          throw e;
        }
        copyAcross(site, source, target);
      }
      target.sync();
      if (!source.path().equals(target.path())) {
        source.sync();
      }
    }
  }

  /** The original is only dropped once the copy has arrived. Until then it is put back. */
  @Override
  public void tidy(Site site, Content saved) throws IOException {
    String incoming = site.temporaryName();
    String outgoing = outgoingName(site);
    boolean copying = site.finds(to, (folder, _) -> folder.stat(incoming) != null);
    if (!copying && !site.finds(from, (folder, _) -> folder.stat(outgoing) != null)) {
      return;
    }
    try (Folder source = site.folderOf(from);
        Folder target = site.folderOf(to)) {
      boolean arrived = !holdsItem(target, incoming) && target.stat(Site.nameOf(to)) != null;
      if (!arrived && holdsItem(source, outgoing)) {
        try (Folder aside = source.folder(outgoing)) {
          aside.rename(ITEM, source, Site.nameOf(from), false);
        }
        source.sync();
      }
      Trees.remove(source, outgoing);
      Trees.remove(target, incoming);
    }
  }

  private void copyAcross(Site site, Folder source, Folder target) throws IOException {
    String name = Site.nameOf(from);
    try (Folder incoming = Trees.ignoredFolder(target, site.temporaryName());
        Folder outgoing = Trees.ignoredFolder(source, outgoingName(site))) {
      String copied = Survey.of(source, name, site.maxEntries()).stamp();
      Trees.copy(source, name, incoming, ITEM);
      incoming.sync();
      source.rename(name, outgoing, ITEM, false);
      outgoing.sync();
      if (!Survey.of(outgoing, ITEM, site.maxEntries()).stamp().equals(copied)) {
        throw Site.changedMeanwhile(from);
      }
      incoming.rename(ITEM, target, Site.nameOf(to), false);
      target.sync();
    }
    tidy(site, Content.NONE);
  }

  private boolean isExpected(Site site, Folder folder, String name) throws IOException {
    return folder.stat(name) != null
        && Survey.of(folder, name, site.maxEntries()).fingerprint().equals(fingerprint);
  }

  private static boolean holdsItem(Folder parent, String name) throws DiskException {
    if (parent.stat(name) == null) {
      return false;
    }
    try (Folder folder = parent.folder(name)) {
      return folder.stat(ITEM) != null;
    }
  }

  private static String outgoingName(Site site) {
    return site.temporaryName() + "-old";
  }
}
