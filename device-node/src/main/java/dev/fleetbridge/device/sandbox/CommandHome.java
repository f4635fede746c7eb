package dev.fleetbridge.device.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.fleetbridge.device.sandbox.spawn.Program;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The lasting HOME of sandboxed commands. Once it exists, the node never looks inside. */
final class CommandHome {
  private static final Pattern GIT_IDENTITY =
      Pattern.compile("(?ms)^\\[user]\\s*$(.*?)(?=^\\[|\\z)");

  private CommandHome() {}

  /** Its real path. A new one gets the owner's git name and address, so that commits work. */
  static Path ensure(Home state, Path userHome) throws IOException {
    Path home = state.folder().resolve("sandbox").resolve("home");
    if (Files.notExists(home)) {
      PrivateFiles.createFolder(home);
      Path gitConfig = userHome.resolve(".gitconfig");
      Matcher user =
          GIT_IDENTITY.matcher(
              Files.isReadable(gitConfig) ? new String(Files.readAllBytes(gitConfig), UTF_8) : "");
      if (user.find()) {
        Files.writeString(
            home.resolve(".gitconfig"),
            user.group(1)
                .lines()
                .filter(line -> line.matches("\\s*(name|email)\\s*=.*"))
                .collect(joining("\n", "[user]\n", "\n")));
      }
    }
    return home.toRealPath();
  }

  /**
   * The program with this HOME and temp folder. A JVM ignores HOME, so its build tools are told.
   */
  static Program movedTo(Path home, Path temp, Program program) {
    var variables = new HashMap<>(program.environment());
    variables.keySet().removeIf(name -> name.startsWith("XDG_") || name.equals("CARGO_HOME"));
    variables.put("HOME", home.toString());
    Stream.of("TMPDIR", "TMP", "TEMP").forEach(name -> variables.put(name, temp.toString()));
    variables.put("GRADLE_USER_HOME", home.resolve(".gradle").toString());
    variables.merge(
        "MAVEN_OPTS",
        "-Duser.home=" + home + " -Djava.io.tmpdir=" + temp,
        (own, ours) -> own + " " + ours);
    return new Program(program.argv(), program.cwd(), variables, program.streams());
  }
}
