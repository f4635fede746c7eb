package dev.fleetbridge.device.repo.project;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.protocol.tools.repo.RunTests;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A project's own commands, from the file beside its manifest. An empty one turns a check off. */
public record Overrides(
    @Nullable String test,
    @Nullable String testFiles,
    @Nullable String build,
    @Nullable String lint) {
  public static final String FILE = ".fleetbridge.json";

  public Overrides {
    if (testFiles != null && !testFiles.contains(RunTests.FILES)) {
      throw new IllegalArgumentException("test_files must hold " + RunTests.FILES + ".");
    }
  }

  static Overrides of(ProjectFolder folder) {
    if (!folder.has(FILE)) {
      return new Overrides(null, null, null, null);
    }
    Function<String, Problem> invalid =
        faults ->
            new Problem(
                ErrorCode.INVALID_CONFIG,
                folder.path().resolve(FILE) + " is not valid. " + faults,
                "Write it as in {\"test\": \"make check\"}.");
    JsonNode keys;
    try {
      keys = Json.parse(folder.text(FILE));
    } catch (Refusal notJson) {
      throw new Refusal(invalid.apply(notJson.problem().message()));
    }
    return Shapes.read(Overrides.class, keys, "key", invalid);
  }

  @Nullable String commandFor(Check check) {
    return switch (check) {
      case TEST -> test;
      case BUILD -> build;
      case LINT -> lint;
    };
  }
}
