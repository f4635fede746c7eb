package dev.fleetbridge.device.repo.project;

import dev.fleetbridge.runtime.install.Installation;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

record Python(ProjectFolder folder) implements BuildTool {
  private static final int SAMPLED_TESTS = 20;

  @Override
  public String name() {
    return folder.has("uv.lock") ? "uv" : folder.has("poetry.lock") ? "poetry" : "pip";
  }

  @Override
  public List<String> manifests() {
    return List.of(
        "pyproject.toml",
        "setup.py",
        "setup.cfg",
        "requirements.txt",
        "requirements-dev.txt",
        "pytest.ini",
        "tox.ini",
        "Pipfile");
  }

  @Override
  public Optional<String> command(Check check) {
    Optional<String> module =
        switch (check) {
          case TEST ->
              Optional.of(
                  !usesOnlyUnittest()
                      ? "pytest"
                      : "unittest discover"
                          + testFolder()
                              .filter(tests -> !tests.has("__init__.py"))
                              .map(tests -> " -s " + tests.path().getFileName())
                              .orElse(""));
          case BUILD ->
              Optional.of("build")
                  .filter(_ -> folder.has("setup.py") || settings().contains("[build-system]"));
          case LINT ->
              folder.has("ruff.toml", ".ruff.toml") || settings().contains("ruff")
                  ? Optional.of("ruff check .")
                  : Optional.of("flake8")
                      .filter(_ -> folder.has(".flake8") || settings().contains("flake8"));
        };
    return module.map(this::run);
  }

  @Override
  public Narrowed narrow(Changes changes) throws IOException {
    return changes.narrow(
        Family.PYTHON,
        tests -> run(usesOnlyUnittest() ? "unittest " : "pytest ") + Changes.asArguments(tests));
  }

  private String run(String module) {
    String inside = Installation.IS_WINDOWS ? "\\Scripts\\python.exe" : "/bin/python";
    return Stream.of(".venv", "venv")
            .filter(folder::has)
            .findFirst()
            .map(environment -> environment + inside)
            .orElse(Installation.IS_WINDOWS ? "python" : "python3")
        + " -m "
        + module;
  }

  private String settings() {
    return folder.text(manifests().toArray(String[]::new));
  }

  private Optional<ProjectFolder> testFolder() {
    return Stream.of("tests", "test")
        .filter(folder::has)
        .findFirst()
        .map(name -> ProjectFolder.of(folder.sources(), folder.path().resolve(name)));
  }

  /** pytest runs both kinds of test, but a project that needs only unittest may not have it. */
  private boolean usesOnlyUnittest() {
    ProjectFolder tests = testFolder().orElse(folder);
    List<String> sample =
        tests.names().stream()
            .filter(name -> name.matches("test.*\\.py"))
            .sorted()
            .limit(SAMPLED_TESTS)
            .map(tests::text)
            .toList();
    return !settings().contains("pytest")
        && !folder.has("pytest.ini", "conftest.py")
        && !tests.has("conftest.py")
        && !sample.isEmpty()
        && sample.stream().allMatch(text -> text.contains("TestCase") && !text.contains("pytest"));
  }
}
