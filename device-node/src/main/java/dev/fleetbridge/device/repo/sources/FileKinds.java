package dev.fleetbridge.device.repo.sources;

import java.util.Locale;
import java.util.regex.Pattern;

/** What a file's name says about it. */
public final class FileKinds {
  private static final Pattern IMPORTANT =
      Pattern.compile(
          "(?i)(readme|contributing|agents|claude|architecture)(\\.\\w+)?|pom\\.xml|(build|settings)\\.gradle(\\.kts)?|(package|tsconfig|\\.fleetbridge)\\.json|go\\.(mod|work)|(cargo|pyproject)\\.toml|setup\\.(py|cfg)|requirements\\.txt|(gnu)?makefile|cmakelists\\.txt|dockerfile|(docker-)?compose\\.ya?ml");

  private FileKinds() {}

  /** In lower case, without its dot. */
  public static String extensionOf(String name) {
    int dot = name.lastIndexOf('.');
    return dot < 0 ? "" : name.substring(dot + 1).toLowerCase(Locale.ROOT);
  }

  /** Whether a newcomer to a project should read it first. */
  public static boolean isImportant(String name) {
    return IMPORTANT.matcher(name).matches();
  }

  /** Empty if it is not source code. */
  public static String languageOf(String name) {
    return switch (extensionOf(name)) {
      case "java" -> "Java";
      case "kt" -> "Kotlin";
      case "scala" -> "Scala";
      case "py", "pyi" -> "Python";
      case "js", "jsx", "mjs", "cjs" -> "JavaScript";
      case "ts", "tsx", "mts", "cts" -> "TypeScript";
      case "vue" -> "Vue";
      case "svelte" -> "Svelte";
      case "go" -> "Go";
      case "rs" -> "Rust";
      case "c", "h" -> "C";
      case "cc", "cpp", "cxx", "hpp" -> "C++";
      case "cs" -> "C#";
      case "rb" -> "Ruby";
      case "php" -> "PHP";
      case "swift" -> "Swift";
      case "sh", "bash" -> "Shell";
      default -> "";
    };
  }
}
