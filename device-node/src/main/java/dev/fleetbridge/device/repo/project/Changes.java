package dev.fleetbridge.device.repo.project;

import dev.fleetbridge.device.repo.sources.Shelf;
import dev.fleetbridge.device.repo.sources.Sources;
import dev.fleetbridge.policy.commands.Argv;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.tools.repo.RunTests;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The changed files of a project, and the tests that name them, directly or through other files.
 * Whenever that cannot be told, the whole suite runs.
 *
 * @param paths from the project's folder, without prose and build output
 */
record Changes(ProjectFolder folder, List<String> paths) {
  private static final Pattern INERT =
      Pattern.compile(
          "(?i)(docs?/.*|[^/]*)\\.(md|rst|adoc)|(.*/)?(readme\\.\\w+|license|\\.gitignore)|(.*/)?(__pycache__|\\.pytest_cache|node_modules|\\.gradle)/.*|target/.*");
  private static final Pattern SET_UP =
      Pattern.compile(
          "(.*/)?(conftest\\.py|setup\\.py|[^/]*\\.(config|setup)\\.\\w+|setupTests\\.\\w+)");

  /** cmd.exe takes 8,191 characters. */
  private static final int MAX_COMMAND_CHARS = 8000;

  static Changes of(ProjectFolder folder, Stream<String> changed) {
    return new Changes(folder, changed.filter(path -> !INERT.matcher(path).matches()).toList());
  }

  static Narrowed mayAffectAll(String path) {
    return new Narrowed.All(Wording.path(path) + " may affect any test");
  }

  static Narrowed needsTemplate(String runner) {
    return new Narrowed.All(
        runner + " takes no list of files; set test_files in " + Overrides.FILE);
  }

  /** No runner takes any of them for an option. */
  static String asArguments(List<String> files) {
    return Argv.line(
        files.stream().map(file -> file.startsWith("-") ? "./" + file : file).toList());
  }

  /** Returns how many of the wanted files could not be read. */
  int read(Predicate<String> wanted, BiConsumer<String, String> pathAndText) throws IOException {
    Sources.Walk walk = folder.sources().walk(folder.path().toString(), false);
    return walk.unreadable()
        + walk.shelves().stream()
            .mapToInt(shelf -> folder.sources().read(shelf, wanted, pathAndText))
            .sum();
  }

  /** For a command in which {files} stands for the tests. */
  Narrowed narrow(String template) throws IOException {
    Optional<Family> family = Family.of(paths.getFirst());
    return family.isEmpty()
        ? mayAffectAll(paths.getFirst())
        : narrow(family.get(), tests -> template.replace(RunTests.FILES, asArguments(tests)));
  }

  Narrowed narrow(Family family, Function<List<String>, String> commandFor) throws IOException {
    Predicate<String> belongs = path -> Family.of(path).equals(Optional.of(family));
    Optional<String> stranger =
        paths.stream()
            .filter(path -> !belongs.test(path) || SET_UP.matcher(path).matches())
            .findFirst();
    if (stranger.isPresent()) {
      return mayAffectAll(stranger.get());
    }
    var files = new HashSet<String>();
    var names = new HashSet<String>();
    for (Shelf shelf : folder.sources().walk(folder.path().toString(), false).shelves()) {
      shelf.files().stream().map(shelf::pathOf).filter(belongs).forEach(files::add);
    }
    Stream.concat(files.stream(), paths.stream())
        .forEach(path -> names.addAll(family.namesOf(path)));
    var users = new HashMap<String, List<String>>();
    int unread =
        read(
            belongs,
            (path, text) ->
                family
                    .namesIn(path, text)
                    .filter(names::contains)
                    .distinct()
                    .forEach(
                        name -> users.computeIfAbsent(name, _ -> new ArrayList<>()).add(path)));
    if (unread > 0) {
      return new Narrowed.All(Wording.count(unread, "source file") + " could not be read");
    }
    var tests = new TreeSet<String>();
    for (String path : paths) {
      Set<String> reached = reachedFrom(path, family, users);
      // Go's top package has no folder to be named by.
      if (reached.stream()
          .anyMatch(
              file ->
                  SET_UP.matcher(file).matches()
                      || (family == Family.GO
                          && !file.contains("/")
                          && !family.isTest(file)
                          && !folder.text(file).contains("package main")))) {
        return mayAffectAll(path);
      }
      reached.removeIf(file -> !family.isTest(file) || !files.contains(file));
      if (reached.isEmpty()) {
        return new Narrowed.All("no test names " + Wording.path(path) + " or a file that uses it");
      }
      tests.addAll(reached);
    }
    String command = commandFor.apply(List.copyOf(tests));
    if (command.length() > MAX_COMMAND_CHARS || !tests.stream().allMatch(Argv::isPortable)) {
      return new Narrowed.All("the tests' names do not fit in a command");
    }
    return new Narrowed.Some(
        command,
        tests.size()
            + " of "
            + Wording.count(files.stream().filter(family::isTest).count(), "test file"));
  }

  private static Set<String> reachedFrom(
      String changed, Family family, Map<String, List<String>> users) {
    var reached = new HashSet<>(Set.of(changed));
    var followed = new HashSet<String>();
    for (var pending = new ArrayDeque<>(reached); !pending.isEmpty(); ) {
      for (String name : family.namesOf(pending.remove())) {
        if (followed.add(name)) {
          users.getOrDefault(name, List.of()).stream().filter(reached::add).forEach(pending::add);
        }
      }
    }
    return reached;
  }
}
