package dev.fleetbridge.device.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.disk.OpenFile;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.regex.Pattern;

/** Recognises the config and hooks of a fresh `git init` or `git clone`, which run nothing. */
final class HarmlessGitFiles {
  private static final int MAX_CONFIG_BYTES = 64 * 1024;

  /** Nothing here lets a line continue, or hold a second setting. */
  private static final Pattern SECTION =
      Pattern.compile(
          "\\[(core|user|extensions|remote|branch|submodule|init|pull|fetch|receive|lfs)( \"[^\"\\\\\\p{Cntrl}]+\")?]");

  private static final Pattern SETTING =
      Pattern.compile(
          "(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf"
              + "|objectformat|refstorage|name|email|url|pushurl|fetch|tagopt|remote|merge|rebase|mirror|prune"
              + "|promisor|partialclonefilter|active|defaultbranch|sharedrepository|denynonfastforwards"
              + "|vscode-merge-base|gh-resolved)\\s*=(?!.*::)[^\\\\\\p{Cntrl}]*",
          Pattern.CASE_INSENSITIVE);

  private HarmlessGitFiles() {}

  static boolean include(Folder folder, String name) {
    try {
      return switch (name) {
        case "hooks" -> folder.path().toString().contains(".git") && holdsOnlySamples(folder);
        case "config" -> textOf(folder, name).filter(HarmlessGitFiles::isPlain).isPresent();
        case "commondir" -> leadsToItsRepository(folder);
        default -> false;
      };
    } catch (DiskException notWhatGitMakes) {
      return false;
    }
  }

  static boolean isPlain(String config) {
    return config
        .lines()
        .map(String::strip)
        .allMatch(
            line ->
                line.isEmpty()
                    || SECTION.matcher(line).matches()
                    || SETTING.matcher(line).matches());
  }

  private static boolean holdsOnlySamples(Folder git) throws DiskException {
    try (Folder hooks = git.folder("hooks")) {
      return hooks.list().stream().allMatch(hook -> hook.name().endsWith(".sample"));
    }
  }

  /**
   * As `git worktree add` writes it, so that the guarded config and hooks are the ones in force.
   */
  private static boolean leadsToItsRepository(Folder worktree) throws DiskException {
    return worktree.path().resolve("../..").normalize().endsWith(".git")
        && textOf(worktree, "commondir").equals(Optional.of("../..\n"));
  }

  /** Empty if the file has a second name, which would let a later command change it. */
  private static Optional<String> textOf(Folder git, String name) throws DiskException {
    try (OpenFile file = git.file(name)) {
      ByteBuffer content = ByteBuffer.allocate(MAX_CONFIG_BYTES);
      file.fill(content, 0);
      return file.opened().links() == 1 && content.hasRemaining()
          ? Optional.of(UTF_8.decode(content.flip()).toString())
          : Optional.empty();
    }
  }
}
