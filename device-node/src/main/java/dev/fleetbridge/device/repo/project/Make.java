package dev.fleetbridge.device.repo.project;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

record Make(ProjectFolder folder) implements BuildTool {
  private static final Pattern TARGET = Pattern.compile("(?m)^([a-zA-Z][\\w-]*+)[ \\t]*+:(?!:?=)");

  @Override
  public String name() {
    return "make";
  }

  @Override
  public List<String> manifests() {
    return List.of("GNUmakefile", "makefile", "Makefile");
  }

  @Override
  public Optional<String> command(Check check) {
    List<String> usual =
        switch (check) {
          case TEST -> List.of("test", "check", "tests");
          case BUILD -> List.of("build", "all");
          case LINT -> List.of("lint");
        };
    Optional<String> named =
        usual.stream().filter(scripts()::contains).findFirst().map(target -> "make " + target);
    // Beside another build tool, the first target is often something else, such as a deployment.
    return named.or(
        () ->
            Optional.of("make")
                .filter(_ -> check == Check.BUILD && BuildTool.in(folder).size() == 1));
  }

  @Override
  public Narrowed narrow(Changes changes) {
    return Changes.needsTemplate("make");
  }

  @Override
  public List<String> scripts() {
    return TARGET
        .matcher(folder.text(manifests().toArray(String[]::new)))
        .results()
        .map(target -> target.group(1))
        .distinct()
        .toList();
  }
}
