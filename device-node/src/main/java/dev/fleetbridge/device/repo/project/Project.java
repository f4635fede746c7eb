package dev.fleetbridge.device.repo.project;

import dev.fleetbridge.device.repo.git.WorkTree;
import dev.fleetbridge.device.repo.sources.FileKinds;
import dev.fleetbridge.device.repo.sources.Shelf;
import dev.fleetbridge.device.repo.sources.Sources;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Wording;
import dev.fleetbridge.protocol.tools.repo.ProjectProfile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The nearest folder with a manifest, at or above the one that a caller named. */
public final class Project {
  private static final int MAX_SCRIPTS = 50;
  private static final Pattern FRAMEWORK =
      Pattern.compile(
          "(?i)(?<![\\w-])(spring-boot|quarkus|micronaut|junit|react|vue|svelte|angular|nestjs|express|fastify|vite|vitest|jest|mocha|playwright|django|flask|fastapi|pytest|gin-gonic|tokio|axum|actix)(?!\\w)|(?<=\")next(?=\"\\s*:)");

  private final ProjectFolder folder;
  private final List<BuildTool> tools;
  private final Overrides overrides;

  private Project(ProjectFolder folder) {
    this.folder = folder;
    tools = BuildTool.in(folder);
    overrides = Overrides.of(folder);
  }

  public static Project around(Sources sources, String path) {
    ProjectFolder named = ProjectFolder.of(sources, sources.folder(path));
    // The top of a repository ends the search, since what lies above it is another project.
    return new Project(
        named
            .upwards()
            .filter(each -> each.has(Overrides.FILE, ".git") || !BuildTool.in(each).isEmpty())
            .findFirst()
            .orElse(named));
  }

  public Path path() {
    return folder.path();
  }

  public Optional<String> command(Check check) {
    String own = overrides.commandFor(check);
    return own != null
        ? Optional.of(own).filter(command -> !command.isBlank())
        : toolFor(check).flatMap(tool -> tool.command(check));
  }

  /** The template is a caller's own command, with {files} in it. */
  public Narrowed narrow(WorkTree tree, @Nullable String base, @Nullable String template)
      throws IOException {
    String prefix = tree.repository().spell(path()).replaceFirst("(?s)(.)$", "$1/");
    // A path outside the project starts with "../", and counts as a change to anything.
    Changes changes =
        Changes.of(
            folder,
            tree.changedPaths(base).stream()
                .map(
                    changed ->
                        changed.startsWith(prefix)
                            ? changed.substring(prefix.length())
                            : "../" + changed));
    if (changes.paths().isEmpty()) {
      return new Narrowed.None();
    }
    Optional<String> outside =
        changes.paths().stream().filter(changed -> changed.startsWith("../")).findFirst();
    if (outside.isPresent()) {
      return new Narrowed.All(
          Wording.path(outside.get().substring(3)) + " has changed outside the project");
    }
    String own = template != null ? template : overrides.testFiles();
    if (own != null) {
      return changes.narrow(own);
    }
    Optional<BuildTool> tool = toolFor(Check.TEST);
    return overrides.test() != null || tool.isEmpty()
        ? Changes.needsTemplate("the project's test command")
        : tool.get().narrow(changes);
  }

  /** The nearest folder that has a CodeGraph index. */
  public static Optional<Path> codegraphAround(Sources sources, Path folder) {
    return ProjectFolder.of(sources, folder)
        .upwards()
        .filter(each -> each.has(".codegraph"))
        .map(ProjectFolder::path)
        .findFirst();
  }

  public ProjectProfile.Result profile() throws IOException {
    var commands = new LinkedHashMap<String, String>();
    for (Check check : List.of(Check.values()).reversed()) {
      command(check).ifPresent(command -> commands.put(Names.of(check), command));
    }
    String manifests =
        folder.text(
            tools.stream().flatMap(tool -> tool.manifests().stream()).toArray(String[]::new));
    return new ProjectProfile.Result(
        path().toString(),
        languages(),
        tools.stream().map(BuildTool::name).toList(),
        FRAMEWORK
            .matcher(manifests)
            .results()
            .map(name -> name.group().toLowerCase(Locale.ROOT))
            .distinct()
            .sorted()
            .toList(),
        commands,
        tools.stream()
            .flatMap(tool -> tool.scripts().stream())
            .distinct()
            .limit(MAX_SCRIPTS)
            .toList(),
        folder.names().stream().filter(FileKinds::isImportant).sorted().toList(),
        folder.has(Overrides.FILE) ? Overrides.FILE : null,
        codegraphAround(folder.sources(), path()).isPresent());
  }

  private Optional<BuildTool> toolFor(Check check) {
    return tools.stream().filter(tool -> tool.command(check).isPresent()).findFirst();
  }

  private Map<String, Integer> languages() throws IOException {
    var counts = new TreeMap<String, Integer>();
    for (Shelf shelf : folder.sources().walk(path().toString(), false).shelves()) {
      shelf
          .files()
          .forEach(file -> counts.merge(FileKinds.languageOf(file.name()), 1, Integer::sum));
    }
    counts.remove("");
    var mostFirst = new LinkedHashMap<String, Integer>();
    counts.entrySet().stream()
        .sorted(Comparator.comparingInt(each -> -each.getValue()))
        .forEach(each -> mostFirst.put(each.getKey(), each.getValue()));
    return mostFirst;
  }
}
