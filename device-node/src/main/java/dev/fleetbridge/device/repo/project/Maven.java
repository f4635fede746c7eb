package dev.fleetbridge.device.repo.project;

import dev.fleetbridge.policy.commands.Argv;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

record Maven(ProjectFolder folder) implements BuildTool {
  private static final List<String> LINTERS = List.of("spotless", "checkstyle", "pmd");

  @Override
  public String name() {
    return "maven";
  }

  @Override
  public List<String> manifests() {
    return List.of("pom.xml");
  }

  @Override
  public Optional<String> command(Check check) {
    String pom = folder.text("pom.xml");
    Optional<String> goals =
        switch (check) {
          case TEST -> Optional.of("test");
          case BUILD -> Optional.of("-DskipTests package");
          case LINT ->
              LINTERS.stream()
                  .filter(
                      linter ->
                          pom.contains(linter + "-maven-plugin")
                              || pom.contains("maven-" + linter + "-plugin"))
                  .findFirst()
                  .map(linter -> linter + ":check");
        };
    return goals.map(words -> folder.wrapperOr("mvnw", ".cmd", "mvn") + " -B " + words);
  }

  @Override
  public Narrowed narrow(Changes changes) throws IOException {
    return changes.narrow(
        Family.JAVA,
        tests ->
            command(Check.TEST).orElseThrow()
                + " "
                + Argv.line(
                    List.of(
                        "-Dtest="
                            + tests.stream()
                                .map(Family::stemOf)
                                .distinct()
                                .collect(Collectors.joining(",")),
                        "-DfailIfNoTests=false"))
                + " \"-Dsurefire.failIfNoSpecifiedTests=false\"");
  }
}
