package dev.fleetbridge.runtime.install;

import dev.fleetbridge.runtime.config.Home;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where this program is installed, as its launcher reported. */
public final class Installation {
  public static final String CHECKOUT_VARIABLE = "FLEETBRIDGE_CHECKOUT";
  private static final String NAME = "fleetbridge";
  private static final String DISTRIBUTION = "fleetbridge.distribution";
  private static final Pattern PLAIN_WORD = Pattern.compile("[\\w@%+=:,./-]+");
  public static final boolean IS_WINDOWS = System.getProperty("os.name").startsWith("Windows");

  private Installation() {}

  /** False where the code runs without its launcher, as in a test. */
  public static boolean isKnown() {
    return System.getProperty(DISTRIBUTION) != null;
  }

  /** The folder with bin and lib. */
  public static Path distribution() {
    return Path.of(System.getProperty(DISTRIBUTION)).toAbsolutePath().normalize();
  }

  /** The launcher that starts this build and never builds another. */
  public static Path launcher() {
    return distribution().resolve(IS_WINDOWS ? "bin/fleetbridge.cmd" : "bin/fleetbridge");
  }

  /**
   * The start-up cache of that name, if the launcher found the caches current and is to use them.
   */
  public static Optional<Path> cache(String name) {
    return System.getProperty("fleetbridge.aot", "").startsWith("-XX:AOTCache=")
        ? Optional.of(distribution().resolve("cache/" + name + ".aot"))
        : Optional.empty();
  }

  /** The source tree, if the program was started from one. */
  public static Optional<Path> checkout() {
    return Optional.of(System.getProperty("fleetbridge.checkout", ""))
        .filter(folder -> !folder.isEmpty())
        .map(Path::of);
  }

  /** The launcher for people. In a checkout it builds first. */
  public static Path entry() {
    return checkout().map(folder -> folder.resolve(NAME)).orElseGet(Installation::launcher);
  }

  /** How the owner starts this program, for commands that they can paste. */
  public static String program() {
    if (!isKnown() || isOnPath()) {
      return NAME;
    }
    return checkout().equals(Optional.of(Path.of("").toAbsolutePath()))
        ? "./" + NAME
        : quoted(entry().toString());
  }

  /** Whether the program's bare name leads to this installation, and not to none or another. */
  public static boolean isOnPath() {
    Optional<File> first =
        Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
            .map(folder -> new File(folder, String.valueOf(entry().getFileName())))
            .filter(file -> file.isFile() && file.canExecute())
            .findFirst();
    try {
      // Windows has no links for everyone, so there it is a script that calls the launcher.
      return first.isPresent() && (IS_WINDOWS || Files.isSameFile(first.get().toPath(), entry()));
    } catch (IOException gone) {
      return false;
    }
  }

  /** What another program needs in its environment to start this one as it runs now. */
  public static Map<String, String> environment(Home home) {
    var variables = new LinkedHashMap<String, String>();
    variables.put(Home.VARIABLE, home.folder().toString());
    variables.put("JAVA_HOME", System.getProperty("java.home"));
    checkout().ifPresent(folder -> variables.put(CHECKOUT_VARIABLE, folder.toString()));
    return variables;
  }

  /** A word as a POSIX shell must be given it. */
  public static String quoted(String word) {
    return PLAIN_WORD.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  /**
   * What the owner's next `fleetbridge` command would run. In a checkout, that is the build too.
   */
  public static List<Path> folders() {
    var folders = new ArrayList<>(List.of(Path.of(System.getProperty("java.home"))));
    if (isKnown()) {
      folders.add(distribution());
    }
    checkout()
        .ifPresent(
            checkout ->
                Stream.of(
                        "fleetbridge",
                        "pom.xml",
                        ".mvn",
                        "protocol",
                        "policy",
                        "node-runtime",
                        "device-node",
                        "gateway-node",
                        "cli",
                        "bench",
                        "browser-extension")
                    .map(checkout::resolve)
                    .forEach(folders::add));
    return folders;
  }
}
