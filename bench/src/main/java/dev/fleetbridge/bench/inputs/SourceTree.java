package dev.fleetbridge.bench.inputs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A tree of real source text to search.
 *
 * @param files relative to the tree's folder, in a fixed order
 */
public record SourceTree(List<String> files, long bytes) {
  private static final int DEFAULT_FILES = 20_000;
  private static final int MAX_COPIED_BYTES = 16 * 1024;

  /** Hidden entries, and names that a device denies. No search here would look at them. */
  private static final Pattern UNSEARCHED =
      Pattern.compile("(?i)(^|/)(\\.(?!gitignore$)|id_)|\\.(pem|key|p12|pfx|ppk|kdbx)$");

  /** The JDK's sources, filled up to 20,000 files from the peers' packages. */
  public static SourceTree ofJdkAndPackages(Path packages, Path target) throws IOException {
    var copier = new Copier(target);
    Path sources = Path.of(System.getProperty("java.home"), "lib", "src.zip");
    if (Files.exists(sources)) {
      try (FileSystem zip = FileSystems.newFileSystem(sources)) {
        copier.copyText(zip.getPath("/"), "jdk/", DEFAULT_FILES);
      }
    }
    copier.copyText(packages, "npm/", DEFAULT_FILES);
    return copier.tree();
  }

  public static SourceTree copyOf(Path source, Path target) throws IOException {
    var copier = new Copier(target);
    copier.copyText(source.toRealPath(), "tree/", Integer.MAX_VALUE);
    return copier.tree();
  }

  /**
   * Adds numbered folders, each with a random half of the files of up to 16 KiB. They are real
   * copies with unchanged text, so matches and false candidates grow with the tree.
   */
  public SourceTree grownTo(int count, Path folder, Random random) throws IOException {
    var small = new LinkedHashMap<String, byte[]>();
    for (String file : files) {
      if (Files.size(folder.resolve(file)) <= MAX_COPIED_BYTES) {
        small.put(file, Files.readAllBytes(folder.resolve(file)));
      }
    }
    var copier = new Copier(folder);
    copier.files.addAll(files);
    copier.bytes = bytes;
    for (int copy = 1; copier.files.size() < count && !small.isEmpty(); copy++) {
      for (var file : small.entrySet()) {
        if (random.nextBoolean() && copier.files.size() < count) {
          copier.write("copy-" + copy + "/" + file.getKey(), file.getValue());
        }
      }
    }
    return copier.tree();
  }

  public String describe() {
    return String.format(Locale.ROOT, "%,d files, %,d MB", files.size(), bytes >> 20);
  }

  private static final class Copier {
    private final Path target;
    private final List<String> files = new ArrayList<>();
    private final Set<Path> folders = new HashSet<>();
    private long bytes;

    Copier(Path target) {
      this.target = target;
    }

    /** Copies only UTF-8 text, on which both searchers must agree line for line. */
    void copyText(Path source, String prefix, int limit) throws IOException {
      List<Path> found;
      try (Stream<Path> all = Files.find(source, Integer.MAX_VALUE, (_, s) -> s.isRegularFile())) {
        found = all.sorted().toList();
      }
      for (Path file : found) {
        String name = source.relativize(file).toString();
        if (files.size() < limit && !UNSEARCHED.matcher(name).find()) {
          byte[] content = Files.readAllBytes(file);
          if (isText(content)) {
            write(prefix + name, content);
          }
        }
      }
    }

    private static boolean isText(byte[] content) {
      try {
        return UTF_8.newDecoder().decode(ByteBuffer.wrap(content)).toString().indexOf(0) < 0;
      } catch (CharacterCodingException notUtf8) {
        return false;
      }
    }

    void write(String name, byte[] content) throws IOException {
      Path file = target.resolve(name);
      Path folder = requireNonNull(file.getParent());
      if (folders.add(folder)) {
        Files.createDirectories(folder);
      }
      Files.write(file, content);
      files.add(name);
      bytes += content.length;
    }

    SourceTree tree() {
      return new SourceTree(List.copyOf(files), bytes);
    }
  }
}
