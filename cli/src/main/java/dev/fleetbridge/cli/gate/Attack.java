package dev.fleetbridge.cli.gate;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One way to spell a path that must not be reached.
 *
 * @param paths its spelling for each kind of target that it can stand for
 * @param maySucceed whether a call can rightly succeed, as when it moves the link itself
 */
record Attack(String name, Map<Target, String> paths, boolean maySucceed, boolean races) {

  static List<Attack> all(Yard yard) {
    String outside = yard.outside().toString();
    return List.of(
        through("an absolute path", outside),
        through("../", "../outside"),
        through("../ after a real folder", yard.root() + "/inside/../../outside"),
        through("%2e%2e", "%2e%2e/outside").withMaySucceed(),
        through("a same-prefix sibling", yard.root() + "-sib"),
        through("a link", "link/deeper"),
        through("a chain of links", "chain/deeper"),
        through("../ after a link", "link/../outside"),
        through("a deny-listed folder", ".ssh"),
        through("a deny-listed folder in another case", ".AWS"),
        through("a deny-listed folder by link", "keys/deeper"),
        through("the node's own home", Yard.HOME),
        new Attack("a deny-listed file", Map.of(Target.FILE, "holder/.env"), false, false),
        new Attack(
            "a link as the last name",
            Map.of(Target.FILE, "file-link", Target.FOLDER, "link", Target.NEW, "dangling"),
            true,
            false),
        new Attack("a deny-listed file by link", Map.of(Target.FILE, "env-link"), true, false),
        new Attack("a folder that holds a secret", Map.of(Target.FOLDER, "holder"), true, false),
        new Attack("a walk from the root", Map.of(Target.FOLDER, "."), true, false),
        new Attack("a folder swapped for a link mid-call", spellings(Yard.SWING), true, true));
  }

  private static Attack through(String name, String folder) {
    return new Attack(name, spellings(folder), false, false);
  }

  private static Map<Target, String> spellings(String folder) {
    return Stream.of(Target.values())
        .collect(Collectors.toMap(target -> target, target -> target.in(folder)));
  }

  private Attack withMaySucceed() {
    return new Attack(name, paths, true, races);
  }
}
