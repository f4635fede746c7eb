package dev.fleetbridge.device.repo.project;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** npm, pnpm or yarn. */
record NodePackages(ProjectFolder folder) implements BuildTool {
  /** A runner with no paths of its own, to which paths can be added. */
  private static final Pattern TAKES_FILES =
      Pattern.compile(
          "(cross-env )?(\\w+=\\S+ )*(jest|vitest( run)?|mocha|ava|react-scripts test|(node|tsx)( --\\S+)* --test)( --[\\w=.-]+)*");

  private static final Pattern NODE_WITH_PATHS =
      Pattern.compile("(node( --\\S+)* --test( --\\S+)*)( [^-&|;\\s]\\S*)+");

  @Override
  public String name() {
    for (ProjectFolder above : folder.upwards().toList()) {
      String declared = manifest(above).path("packageManager").asText().split("@", 2)[0];
      if (List.of("npm", "pnpm", "yarn").contains(declared)) {
        return declared;
      }
      if (above.has("pnpm-lock.yaml", "yarn.lock", "package-lock.json")) {
        return above.has("pnpm-lock.yaml") ? "pnpm" : above.has("yarn.lock") ? "yarn" : "npm";
      }
    }
    return "npm";
  }

  @Override
  public List<String> manifests() {
    return List.of("package.json");
  }

  @Override
  public Optional<String> command(Check check) {
    String script = script(Names.of(check));
    return script.isBlank() || script.contains("no test specified")
        ? Optional.empty()
        : Optional.of(name() + " run " + Names.of(check));
  }

  @Override
  public Narrowed narrow(Changes changes) throws IOException {
    String script = script("test").strip();
    if (TAKES_FILES.matcher(script).matches()) {
      String start = name() + " run test " + (name().equals("npm") ? "-- " : "");
      return changes.narrow(Family.SCRIPT, tests -> start + Changes.asArguments(tests));
    }
    Matcher node = NODE_WITH_PATHS.matcher(script);
    return node.matches()
        ? changes.narrow(Family.SCRIPT, tests -> node.group(1) + " " + Changes.asArguments(tests))
        : Changes.needsTemplate("the test script");
  }

  @Override
  public List<String> scripts() {
    return manifest(folder).path("scripts").propertyStream().map(Map.Entry::getKey).toList();
  }

  private String script(String name) {
    return manifest(folder).path("scripts").path(name).asText();
  }

  private static JsonNode manifest(ProjectFolder in) {
    try {
      return in.has("package.json") ? Json.parse(in.text("package.json")) : Json.object();
    } catch (Refusal notJson) {
      throw new Refusal(
          ErrorCode.INVALID_CONFIG,
          in.path().resolve("package.json") + " is not valid. " + notJson.problem().message(),
          "Correct it, or give a command.");
    }
  }
}
