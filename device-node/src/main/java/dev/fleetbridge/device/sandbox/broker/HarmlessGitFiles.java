package dev.fleetbridge.device.sandbox.broker;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.policy.files.PathRules;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Recognises what git writes for a new repository, worktree or submodule, which runs nothing. */
final class HarmlessGitFiles {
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

  private static final Pattern WORK_TREE = Pattern.compile("worktree = ([^\"#;\\\\\\p{Cntrl}]+)");
  private static final Pattern POINTER = Pattern.compile("gitdir: (\\P{Cntrl}+)\n");
  private static final Pattern RECORD = Pattern.compile("(.*?)/\\.git/(?:modules|worktrees)/.+");

  private HarmlessGitFiles() {}

  static boolean isSampleHook(Path file) {
    return file.toString().endsWith(".sample") && folderOf(file).endsWith("hooks");
  }

  /** Whether any content would make a file at this path one of them. */
  static boolean mayBe(Path file) {
    return file.endsWith("config")
        || file.endsWith(".git")
        || (file.endsWith("commondir")
            && folderOf(file)
                .resolve("../..")
                .normalize()
                .toString()
                .matches(".*\\.git(/modules/.+)?"));
  }

  static boolean include(Path file, String content, Predicate<Path> isInRoot) {
    Path folder = folderOf(file);
    if (file.endsWith(".git")) {
      return pointsAtGuardedRecord(folder, content, isInRoot);
    }
    if (file.endsWith("commondir")) {
      return content.equals("../..\n");
    }
    return content
        .lines()
        .map(String::strip)
        .allMatch(
            line ->
                line.isEmpty()
                    || SECTION.matcher(line).matches()
                    || SETTING.matcher(line).matches()
                    || namesSubmodulesFolder(folder, line));
  }

  /** Config and hooks are protected there as they are in the repository itself. */
  private static boolean pointsAtGuardedRecord(
      Path folder, String content, Predicate<Path> isInRoot) {
    Matcher pointer = POINTER.matcher(content);
    return pointer.matches()
        && resolve(folder, pointer.group(1))
            .filter(isInRoot)
            .filter(gitDir -> RECORD.matcher(gitDir.toString()).matches())
            .filter(gitDir -> PathRules.protects(gitDir, "config", false))
            .isPresent();
  }

  /** Any other would have the owner's next checkout write outside the repository. */
  private static boolean namesSubmodulesFolder(Path gitDir, String line) {
    Matcher setting = WORK_TREE.matcher(line);
    Matcher repository = RECORD.matcher(gitDir.toString());
    return setting.matches()
        && repository.matches()
        && resolve(gitDir, setting.group(1))
            .filter(tree -> tree.startsWith(repository.group(1) + "/"))
            .filter(
                tree ->
                    !PathRules.protects(tree, "config", false) && !PathRules.protects(tree, true))
            .isPresent();
  }

  /** Empty if a link on the way would take git somewhere other than the text says. */
  private static Optional<Path> resolve(Path folder, String text) {
    Path path = folder.resolve(text);
    return Stream.iterate(path, Objects::nonNull, Path::getParent).anyMatch(Files::isSymbolicLink)
        ? Optional.empty()
        : Optional.of(path.normalize());
  }

  private static Path folderOf(Path file) {
    return requireNonNull(file.getParent());
  }
}
