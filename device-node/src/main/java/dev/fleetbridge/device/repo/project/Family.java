package dev.fleetbridge.device.repo.project;

import dev.fleetbridge.device.repo.sources.FileKinds;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Languages whose files can use each other, and how one file names another. */
enum Family {
  JAVA,
  PYTHON,
  SCRIPT,
  GO;

  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_]++");
  private static final Pattern QUOTED = Pattern.compile("[\"'`]([^\"'`\\s]{1,300}+)(?=[\"'`])");
  private static final Pattern NEARBY = Pattern.compile("[./]+");
  private static final Pattern JAVA_TEST =
      Pattern.compile("(.*/)?src/test/(.*/)?(Test[^/]*|[^/]*(Tests?|TestCase))\\.java");
  private static final Pattern PYTHON_TEST =
      Pattern.compile("(.*/)?(test_[^/]*|tests|[^/]*_test)\\.py");
  private static final Pattern SCRIPT_TEST =
      Pattern.compile(".*[._-](test|spec)\\.\\w+|(.*/)?(__tests__/.*|tests?/[^/]*|test-[^/]*)");

  /** Stands for the index file that "." or ".." leads to. */
  private static final String INDEX = "index";

  static Optional<Family> of(String path) {
    return Optional.ofNullable(
        switch (FileKinds.languageOf(path)) {
          case "Java" -> JAVA;
          case "Python" -> PYTHON;
          case "JavaScript", "TypeScript", "Vue", "Svelte" -> SCRIPT;
          case "Go" -> GO;
          default -> null;
        });
  }

  boolean isTest(String path) {
    return switch (this) {
      case JAVA -> JAVA_TEST.matcher(path).matches();
      case PYTHON -> PYTHON_TEST.matcher(path).matches();
      case SCRIPT -> SCRIPT_TEST.matcher(path).matches();
      case GO -> path.endsWith("_test.go");
    };
  }

  /** What other files would call this one. */
  List<String> namesOf(String path) {
    String stem = stemOf(path);
    String folder = folderOf(path).replaceFirst("/$", "").replaceFirst(".*/", "");
    return switch (this) {
      case JAVA -> List.of(stem);
      case PYTHON -> List.of(stem.equals("__init__") ? folder : stem);
      case SCRIPT -> stem.equals(INDEX) ? List.of(INDEX, stemOf(folder)) : List.of(stem);
      case GO -> isTest(path) ? List.of(folderOf(path)) : List.of(folderOf(path), stemOf(folder));
    };
  }

  /** Every name in a file that might be another file's. Too many only runs more tests. */
  Stream<String> namesIn(String path, String text) {
    return switch (this) {
      case JAVA, PYTHON -> WORD.matcher(text).results().map(MatchResult::group);
      case SCRIPT ->
          quoted(text)
              .flatMap(
                  name ->
                      NEARBY.matcher(name).matches()
                          ? Stream.of(INDEX)
                          : Stream.of(stemOf(name.replaceFirst("/$", ""))));
      case GO -> Stream.concat(Stream.of(folderOf(path)), quoted(text).map(Family::stemOf));
    };
  }

  /** The last name of a path, up to its first dot. */
  static String stemOf(String path) {
    return path.substring(path.lastIndexOf('/') + 1).split("\\.", 2)[0];
  }

  /** With its slash, unless it is empty. */
  static String folderOf(String path) {
    return path.substring(0, path.lastIndexOf('/') + 1);
  }

  private static Stream<String> quoted(String text) {
    return QUOTED.matcher(text).results().map(match -> match.group(1));
  }
}
