package dev.fleetbridge.policy.git;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * The options that each reading subcommand may have. A name that ends in "=" needs a value, and one
 * that ends in "?" may have one joined to it.
 */
final class ReadOptions {
  /** Each makes a diff print lines of files. */
  static final Set<String> PATCH =
      words("-p -u --patch -U? --unified? --word-diff? -W --function-context --check");

  /** Each looks into files in order to choose commits. */
  static final Set<String> SEARCH = words("-S= -G=");

  private static final Set<String> SUMMARY =
      words(
          "-s --no-patch --stat? --shortstat --numstat --summary --compact-summary --raw --name-only --name-status --exit-code --quiet -z --no-color");
  private static final Set<String> FORMAT =
      words(
          "--oneline --format= --pretty? --abbrev-commit --abbrev? --date= --decorate? --no-decorate --graph --parents --no-notes");

  /** These change how things are shown, and not which. */
  static final Set<String> DISPLAY = union(PATCH, SUMMARY, FORMAT);

  private static final Set<String> DIFF =
      union(
          PATCH,
          SEARCH,
          SUMMARY,
          words(
              "-M? --find-renames? --no-renames --diff-filter= -w -b --ignore-all-space --ignore-space-change --ignore-blank-lines --ignore-cr-at-eol --minimal --patience --histogram -R --no-ext-diff --no-textconv"));
  private static final Set<String> COMMITS =
      words(
          "-n= --max-count= --skip= --since= --after= --until= --before= --author= --committer= --grep= -i -E -F --all-match --invert-grep --merges --no-merges --first-parent --all --branches? --tags? --remotes? --reverse --topo-order --date-order --left-right --cherry-pick --ancestry-path --full-history");
  private static final Set<String> REFS =
      words("--format= --sort= --contains= --no-contains= --merged= --no-merged= --points-at=");

  static final Map<String, Set<String>> BY_COMMAND =
      Map.ofEntries(
          Map.entry("log", union(DIFF, FORMAT, COMMITS, words("--follow --pickaxe-regex"))),
          Map.entry("show", union(DIFF, FORMAT, words("-m --first-parent"))),
          Map.entry("diff", union(DIFF, words("--cached --staged --merge-base"))),
          Map.entry(
              "blame", words("-L= -w -s -e -l -t --porcelain --line-porcelain --date= --since=")),
          Map.entry(
              "status",
              words(
                  "-s --short -b --branch --porcelain? --long -u? --untracked-files? --ignored? -z --no-renames")),
          Map.entry("shortlog", union(COMMITS, words("-n -s -e --numbered --summary --email"))),
          Map.entry("rev-list", union(COMMITS, FORMAT, words("--count --max-parents="))),
          Map.entry(
              "rev-parse",
              words(
                  "--abbrev-ref? --short? --verify -q --quiet --symbolic-full-name --show-toplevel --show-prefix --is-inside-work-tree --is-shallow-repository")),
          Map.entry("merge-base", words("-a --all --is-ancestor --fork-point --octopus")),
          Map.entry(
              "describe",
              words(
                  "--tags --all --always --long --abbrev? --exact-match --match= --first-parent")),
          Map.entry(
              "ls-files",
              words(
                  "-c --cached -o --others -m --modified -d --deleted -u --unmerged -s --stage -i --ignored --exclude-standard --full-name --error-unmatch -z")),
          Map.entry("ls-tree", words("-r -d -t -l --long --name-only --full-name --full-tree -z")),
          Map.entry("show-ref", words("--head --heads --tags -d --verify")),
          Map.entry("for-each-ref", union(REFS, words("--count="))),
          Map.entry(
              "branch",
              union(
                  REFS,
                  words("-l --list -a --all -r --remotes -v --verbose --show-current --no-color"))),
          Map.entry("tag", union(REFS, words("-l --list -n?"))),
          Map.entry("remote", words("-v --verbose")),
          Map.entry("remote get-url", words("--push --all")),
          Map.entry("stash list", union(FORMAT, words("-n="))),
          Map.entry("reflog show", union(FORMAT, COMMITS)));

  private ReadOptions() {}

  /** Whether one of the set is this option, as {@link GitRead} spells it. */
  static boolean holds(Set<String> set, String option) {
    String name = nameOf(option);
    return set.contains(name) || set.contains(name + "=") || set.contains(name + "?");
  }

  static String nameOf(String option) {
    return option.startsWith("--") ? option.split("=", 2)[0] : option.substring(0, 2);
  }

  private static Set<String> words(String text) {
    return Set.of(text.split(" "));
  }

  @SafeVarargs
  private static Set<String> union(Set<String>... sets) {
    var all = new HashSet<String>();
    for (Set<String> set : sets) {
      all.addAll(set);
    }
    return all;
  }
}
