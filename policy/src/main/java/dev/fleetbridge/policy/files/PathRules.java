package dev.fleetbridge.policy.files;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which names are hidden from every tool, and which change only with approval. */
public final class PathRules {
  /** The folder at the top of a writable root that holds deleted items. */
  public static final String TRASH = ".fleetbridge-trash";

  /** How the name of anything that a change has in progress starts. */
  public static final String TEMPORARY = ".fleetbridge-tmp-";

  private static final Set<String> GIT_CONTROLS =
      Set.of("hooks", "config", "config.worktree", "commondir");
  private static final Set<String> GIT_DATA = Set.of("refs", "logs", "objects");
  private static final Set<String> GIT_REFS = Set.of("heads", "tags", "remotes");

  private static final List<String> PROTECTED =
      Stream.concat(BuiltInGlobs.RUN_LATER.stream(), BuiltInGlobs.CLIENT_TOKENS.stream()).toList();
  private static final GlobSet RUN_LATER = new GlobSet(PROTECTED);

  /** A link or a gitdir file of such a name decides where the protected files are found. */
  private static final Set<String> PROTECTED_PARENTS =
      Stream.concat(Stream.of(".git/"), PROTECTED.stream())
          .filter(glob -> glob.startsWith(".") && glob.contains("/"))
          .map(glob -> glob.substring(0, glob.indexOf('/')))
          .collect(Collectors.toUnmodifiableSet());

  private final List<String> denyGlobs;
  private final List<String> exemptGlobs;
  private final GlobSet denied;
  private final GlobSet exempt;

  public PathRules(FilesystemPolicy policy) {
    denyGlobs =
        Stream.of(BuiltInGlobs.SECRETS, BuiltInGlobs.CLIENT_TOKENS, policy.deny())
            .flatMap(List::stream)
            .toList();
    denied = new GlobSet(denyGlobs);
    exemptGlobs = policy.denyExcept();
    exempt = new GlobSet(exemptGlobs);
  }

  /** The spelling under which names are compared: one letter case and one Unicode form. */
  public static String fold(String name) {
    return NameGlob.fold(name);
  }

  /** Whether this entry of a visible folder is hidden, and with it everything below. */
  public boolean hides(Path folder, String name) {
    String folded = fold(name);
    return isOurs(folded) || (denied.matches(folder, folded) && !exempt.matches(folder, folded));
  }

  /** Whether only the device itself may make something of this name. */
  public static boolean isReserved(String name) {
    return isOurs(fold(name));
  }

  /** Whether a folder's name has a part in what is hidden or protected below it. */
  public boolean dependOn(Path folder) {
    return denied.leadsThrough(folder)
        || exempt.leadsThrough(folder)
        || RUN_LATER.leadsThrough(folder)
        || isGitControlFolder(folder);
  }

  /** Whether a folder is one that a tool keeps for itself, by a leading dot or as part of git's. */
  public static boolean isOfTools(Path folder) {
    return fold(String.valueOf(folder.getFileName())).startsWith(".") || isGitControlFolder(folder);
  }

  /** The rules as POSIX expressions for whole paths, for a sandbox that matches names itself. */
  public record Expressions(List<String> hidden, List<String> exempt, List<String> runLater) {}

  public Expressions expressions() {
    Stream<String> git =
        GIT_CONTROLS.stream()
            .sorted()
            .flatMap(name -> Stream.of("*.git/" + name, "*.git/*/*/" + name));
    return new Expressions(
        expressions(denyGlobs.stream()),
        expressions(exemptGlobs.stream()),
        expressions(Stream.concat(PROTECTED.stream(), git)));
  }

  private static List<String> expressions(Stream<String> globs) {
    return globs.map(glob -> PathGlob.parse(glob).expression()).toList();
  }

  private static boolean isOurs(String foldedName) {
    return foldedName.equals(TRASH) || foldedName.startsWith(TEMPORARY);
  }

  /** Whether this entry of an unprotected folder is protected, and with it everything below. */
  public static boolean protects(Path folder, String name, boolean isFolder) {
    String folded = fold(name);
    return RUN_LATER.matches(folder, folded)
        || (!isFolder && PROTECTED_PARENTS.contains(folded))
        || (GIT_CONTROLS.contains(folded) && isGitControlFolder(folder));
  }

  /** Whether an absolute path, or any folder above it, is protected. */
  public static boolean protects(Path path, boolean isFolder) {
    Path folder = path.getParent();
    return folder != null
        && (protects(folder, String.valueOf(path.getFileName()), isFolder)
            || protects(folder, true));
  }

  /** Submodules and worktrees have controls further down, but a branch may be called "config". */
  private static boolean isGitControlFolder(Path folder) {
    boolean insideGit = false;
    boolean inSubmodule = false;
    String previous = "";
    for (Path part : folder) {
      String name = fold(part.toString());
      // A submodule's own path may hold a part named like a data folder.
      boolean isData =
          inSubmodule
              ? previous.equals("refs") && GIT_REFS.contains(name)
              : GIT_DATA.contains(name);
      inSubmodule = insideGit && (inSubmodule || name.equals("modules"));
      insideGit = name.endsWith(".git") || (insideGit && !isData);
      previous = name;
    }
    return insideGit;
  }
}
