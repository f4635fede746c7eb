package dev.fleetbridge.device.files.journal;

import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.protocol.Sha256;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Adds bytes to the end of a file, or cuts them off again. It saves only those bytes, so its cost
 * does not depend on the size of the file.
 *
 * @param length of the file without the added bytes
 * @param endSha256 of the last bytes before them, by which the file is recognised
 */
record AppendStep(
    String path, long length, String endSha256, long added, String addedSha256, boolean grows)
    implements Step {
  private static final int RECOGNISED_BYTES = 256 * 1024;

  static AppendStep of(OpenFile file, Content added) throws IOException {
    long length = file.opened().size();
    return new AppendStep(
        file.path().toString(), length, endOf(file, length), added.size(), added.sha256(), true);
  }

  @Override
  public List<String> paths() {
    return List.of(path);
  }

  @Override
  public Step inverse() {
    return new AppendStep(path, length, endSha256, added, addedSha256, !grows);
  }

  @Override
  public long savedBytes() {
    return added;
  }

  @Override
  public boolean canRun(Site site) throws IOException {
    return site.finds(
        path,
        (folder, name) -> {
          try (OpenFile file = folder.file(name)) {
            return isExpected(file);
          }
        });
  }

  @Override
  public void run(Site site, Content content, Log log) throws IOException {
    try (Folder folder = site.folderOf(path);
        OpenFile file = folder.fileToExtend(Site.nameOf(path))) {
      Plan.requireOneName(file);
      Pending saved = log.save(content);
      boolean expected = isExpected(file);
      saved.await();
      if (!expected || !file.stat().isSameVersion(file.opened())) {
        throw Site.changedMeanwhile(path);
      }
      if (grows) {
        content.writeTo(file::append);
      } else {
        file.truncate(length);
      }
      file.sync();
    }
  }

  /** Cuts off half an append, but never what another program has added since. */
  @Override
  public void tidy(Site site, Content saved) throws IOException {
    if (grows && site.finds(path, (folder, name) -> isHalfDone(folder, name, saved))) {
      try (Folder folder = site.folderOf(path);
          OpenFile file = folder.fileToExtend(Site.nameOf(path))) {
        file.truncate(length);
        file.sync();
      }
    }
  }

  private boolean isHalfDone(Folder folder, String name, Content saved) throws IOException {
    try (OpenFile file = folder.file(name)) {
      long written = file.opened().size() - length;
      if (written <= 0 || written >= added) {
        return false;
      }
      MessageDigest meant = Sha256.newDigest();
      var left = new AtomicLong(written);
      saved.writeTo(
          bytes -> {
            int count = Math.clamp(left.getAndAdd(-bytes.remaining()), 0, bytes.remaining());
            meant.update(bytes.limit(bytes.position() + count));
          });
      String found = Content.of(file::read, length, written).sha256();
      return Sha256.hex(meant).equals(found);
    }
  }

  private boolean isExpected(OpenFile file) throws IOException {
    return file.opened().size() == (grows ? length : length + added)
        && endOf(file, length).equals(endSha256)
        && (grows || Content.of(file::read, length, added).sha256().equals(addedSha256));
  }

  private static String endOf(OpenFile file, long length) throws IOException {
    long count = Math.min(length, RECOGNISED_BYTES);
    return Content.of(file::read, length - count, count).sha256();
  }
}
