package dev.fleetbridge.cli.pack;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.protocol.Sha256;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** A .tar.gz whose files belong to nobody in particular, and that only their owner can change. */
final class Tarball {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int PROGRAM = 0755;
  private static final int DATA = 0644;

  private Tarball() {}

  /** Stores each file or folder under its name, and returns the archive's SHA-256. */
  static String write(Path archive, Map<String, Path> contents) throws IOException {
    MessageDigest digest = Sha256.newDigest();
    try (var gzip =
            new Gzip(
                new DigestOutputStream(
                    new BufferedOutputStream(Files.newOutputStream(archive), BUFFER_BYTES),
                    digest));
        var tar =
            new TarArchiveOutputStream(
                new BufferedOutputStream(gzip, BUFFER_BYTES), UTF_8.name())) {
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      for (var part : contents.entrySet()) {
        try (Stream<Path> all = Files.walk(part.getValue(), FileVisitOption.FOLLOW_LINKS)) {
          for (Path file : all.filter(Files::isRegularFile).sorted().toList()) {
            String name =
                Path.of(part.getKey()).resolve(part.getValue().relativize(file)).toString();
            gzip.level(name.endsWith(".jar") ? Deflater.NO_COMPRESSION : Deflater.BEST_SPEED);
            add(tar, name, file);
          }
        }
      }
    }
    return Sha256.hex(digest);
  }

  private static void add(TarArchiveOutputStream tar, String name, Path file) throws IOException {
    var entry = new TarArchiveEntry(name);
    entry.setSize(Files.size(file));
    entry.setModTime(Files.getLastModifiedTime(file).toMillis() / 1000 * 1000);
    entry.setMode(Files.isExecutable(file) ? PROGRAM : DATA);
    tar.putArchiveEntry(entry);
    Files.copy(file, tar);
    tar.closeArchiveEntry();
  }

  /** Jars are compressed already, and are most of the bytes. */
  private static final class Gzip extends GZIPOutputStream {
    Gzip(OutputStream out) throws IOException {
      super(out, BUFFER_BYTES);
    }

    void level(int level) {
      def.setLevel(level);
    }
  }
}
