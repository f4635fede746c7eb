package dev.fleetbridge.device.repo.project;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Wording;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rust keeps its tests beside the code, so the crate is the unit. */
record Cargo(ProjectFolder folder) implements BuildTool {
  private static final String MANIFEST = "Cargo.toml";
  private static final Pattern NAME =
      Pattern.compile("(?ms)^\\[package].*?^name\\s*=\\s*[\"']([\\w-]+)");
  private static final Pattern TEST_TARGET = Pattern.compile("(.*/)?tests/([\\w-]+)\\.rs");

  private record Crate(String name, String manifest) {}

  @Override
  public String name() {
    return "cargo";
  }

  @Override
  public List<String> manifests() {
    return List.of(MANIFEST);
  }

  @Override
  public Optional<String> command(Check check) {
    return Optional.of(
        "cargo "
            + (check == Check.LINT ? "clippy" : Names.of(check))
            + (folder.text(MANIFEST).contains("[workspace]") ? " --workspace" : ""));
  }

  @Override
  public Narrowed narrow(Changes changes) throws IOException {
    var crates = new TreeMap<String, Crate>(Comparator.reverseOrder());
    changes.read(
        MANIFEST::equals,
        (path, text) ->
            NAME.matcher(text)
                .results()
                .findFirst()
                .ifPresent(
                    name -> crates.put(Family.folderOf(path), new Crate(name.group(1), text))));
    var reached = new TreeSet<String>();
    var targets = new TreeSet<String>();
    boolean onlyTests = true;
    for (String path : changes.paths()) {
      String home = crates.keySet().stream().filter(path::startsWith).findFirst().orElse(null);
      if (home == null || path.equals(MANIFEST) || path.equals("Cargo.lock")) {
        return Changes.mayAffectAll(path);
      }
      reached.add(requireNonNull(crates.get(home)).name());
      Matcher test = TEST_TARGET.matcher(path.substring(home.length()));
      if (test.matches() && test.group(1) == null && Files.exists(folder.path().resolve(path))) {
        targets.add(" --test " + test.group(2));
      } else {
        onlyTests = false;
      }
    }
    for (int known = 0; !onlyTests && known < reached.size(); ) {
      known = reached.size();
      Pattern any = Pattern.compile("(?<![\\w-])(" + String.join("|", reached) + ")(?![\\w-])");
      crates.values().stream()
          .filter(crate -> any.matcher(crate.manifest()).find())
          .forEach(crate -> reached.add(crate.name()));
    }
    return !onlyTests && reached.size() == crates.size()
        ? new Narrowed.All("the changes reach every crate")
        : new Narrowed.Some(
            "cargo test -p "
                + String.join(" -p ", reached)
                + (onlyTests ? String.join("", targets) : ""),
            reached.size() + " of " + Wording.count(crates.size(), "crate"));
  }
}
