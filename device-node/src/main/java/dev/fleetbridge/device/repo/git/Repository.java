package dev.fleetbridge.device.repo.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fleetbridge.device.confinement.Root;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.OpenFile;
import dev.fleetbridge.device.repo.sources.SourceText;
import dev.fleetbridge.device.repo.sources.Sources;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A work tree and its git folder, found here and not by git, so that all of it lies in reach.
 *
 * @param common where its config and objects are, which a linked worktree shares
 * @param borrowed the object folders of other repositories that it uses
 */
public record Repository(Roots roots, Path top, Path gitFolder, Path common, List<Path> borrowed) {
  private static final String POINTER = "gitdir:";
  private static final Pattern FILTER_WORDS = Pattern.compile("(?i)filter|include");

  /** The repository around a real path, if its top is in reach. */
  public static Optional<Repository> around(Sources sources, Path path) throws DiskException {
    Roots roots = sources.roots();
    for (Path folder : sources.upwardsFrom(path).filter(Files::isDirectory).toList()) {
      if (roots.stat(roots.locateEntry(folder.resolve(".git").toString())) != null) {
        return Optional.of(at(roots, folder));
      }
    }
    return Optional.empty();
  }

  /** Whether the deny list covers a path as git spells it, from the top. */
  public boolean hides(String path) {
    Path folder = top;
    try {
      for (String name : path.split("/", -1)) {
        if (roots.hides(folder, name)) {
          return true;
        }
        folder = folder.resolve(name);
      }
      return false;
    } catch (InvalidPathException cannotBeJudged) {
      return true;
    }
  }

  /** A path from the top, as git spells it. */
  public String spell(Path path) {
    return top.relativize(path).toString().replace(path.getFileSystem().getSeparator(), "/");
  }

  /** Matches exactly this path and what is below it. */
  String pathspec(Path path) {
    return ":(top,literal)" + spell(path);
  }

  /** All that a read may see. */
  List<Root> readOnlyRoots() {
    List<Path> all =
        Stream.concat(Stream.of(top, gitFolder, common), borrowed.stream()).distinct().toList();
    return all.stream()
        .filter(
            path -> all.stream().noneMatch(other -> !other.equals(path) && path.startsWith(other)))
        .map(path -> new Root(path, false))
        .toList();
  }

  /** False only if its config certainly defines no filter. */
  boolean mayDefineFilters() {
    return Stream.of(common.resolve("config"), gitFolder.resolve("config.worktree"))
        .filter(Files::exists)
        .anyMatch(this::mayDefineFilters);
  }

  /** Git reads bytes, so no encoding is guessed. */
  private boolean mayDefineFilters(Path config) {
    try (OpenFile file = roots.openFile(config.toString())) {
      long size = file.opened().size();
      return size > SourceText.MAX_BYTES
          || FILTER_WORDS.matcher(new String(file.bytes(0, (int) size), ISO_8859_1)).find();
    } catch (IOException | Refusal unread) {
      return true;
    }
  }

  private static Repository at(Roots roots, Path top) {
    Path git = follow(roots, top, ".git");
    if (!Files.isDirectory(git)) {
      git =
          follow(
              roots, top, SourceText.at(roots, git).orElse("").replaceFirst(POINTER, "").strip());
    }
    Path common =
        follow(roots, git, SourceText.at(roots, git.resolve("commondir")).orElse(".").strip());
    Path objects = follow(roots, common, "objects");
    List<Path> borrowed =
        SourceText.at(roots, objects.resolve("info/alternates"))
            .orElse("")
            .lines()
            .filter(line -> !line.isBlank() && !line.startsWith("#"))
            .map(line -> follow(roots, objects, line))
            .toList();
    return new Repository(roots, top, git, common, borrowed);
  }

  private static Path follow(Roots roots, Path from, String path) {
    try {
      return roots.locate(from.resolve(path).toString()).path();
    } catch (Refusal | InvalidPathException outOfReach) {
      throw new Refusal(
          ErrorCode.PATH_DENIED,
          "The repository at " + from + " keeps its data in a folder that is hidden or not shared.",
          "For a linked worktree or a submodule, the owner can share the main clone too, as a root or an extra root of the workspace.");
    }
  }
}
