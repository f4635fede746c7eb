package dev.fleetbridge.device.repo.project;

import dev.fleetbridge.policy.commands.Argv;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;

record Gradle(ProjectFolder folder) implements BuildTool {
  @Override
  public String name() {
    return "gradle";
  }

  @Override
  public List<String> manifests() {
    return List.of("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts");
  }

  @Override
  public Optional<String> command(Check check) {
    return Optional.of(
        program()
            + switch (check) {
              case TEST -> " test";
              case BUILD -> " assemble";
              case LINT -> " check -x test";
            });
  }

  /** A filter that matches nothing fails a task, so each subproject gets only its own. */
  @Override
  public Narrowed narrow(Changes changes) throws IOException {
    return changes.narrow(
        Family.JAVA,
        tests -> {
          var tasks = new TreeMap<String, List<String>>();
          for (String test : tests) {
            String subproject = test.substring(0, Math.max(0, ("/" + test).indexOf("/src/")));
            tasks
                .computeIfAbsent(
                    ":" + subproject.replace('/', ':') + "test",
                    task -> new ArrayList<>(List.of(task)))
                .addAll(List.of("--tests", Family.stemOf(test)));
          }
          // From a subproject's folder, only a task without a colon is that subproject's.
          boolean isTop = folder.has("settings.gradle", "settings.gradle.kts");
          return program()
              + " "
              + Argv.line(
                  tasks.values().stream()
                      .flatMap(List::stream)
                      .map(word -> isTop ? word : word.replaceFirst("^:", ""))
                      .toList());
        });
  }

  private String program() {
    return folder.wrapperOr("gradlew", ".bat", "gradle") + " --console=plain";
  }
}
