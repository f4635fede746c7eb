package dev.fleetbridge.device.repo.project;

import dev.fleetbridge.policy.commands.Argv;
import dev.fleetbridge.protocol.Names;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

record GoModule(ProjectFolder folder) implements BuildTool {
  @Override
  public String name() {
    return "go";
  }

  @Override
  public List<String> manifests() {
    return List.of("go.mod");
  }

  @Override
  public Optional<String> command(Check check) {
    return Optional.of("go " + (check == Check.LINT ? "vet" : Names.of(check)) + " ./...");
  }

  @Override
  public Narrowed narrow(Changes changes) throws IOException {
    return changes.narrow(
        Family.GO,
        tests ->
            "go test "
                + Argv.line(
                    tests.stream().map(test -> "./" + Family.folderOf(test)).distinct().toList()));
  }
}
