package dev.fleetbridge.bench.sweep;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Check;
import dev.fleetbridge.bench.inputs.Changes;
import dev.fleetbridge.bench.inputs.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The file, copy and search tools. */
public record FileCases(Desk desk) {
  private static final String NEEDLE = "a needle in the haystack";
  private static final int FILE_KIB = 100;

  /** Ten times this is about the longest argument that a command line can carry. */
  private static final int SENT_KIB = 10;

  private static final int FILES = 100;
  private static final int READ_TOGETHER = 5;

  private record Folder(Path path, List<String> names) {
    Check isAt(Path place) {
      return Check.fileHolds(place.resolve(names.getLast()), NEEDLE + "\n");
    }

    Call list() {
      return new Call("list_directory", Check.containsAll(names), "path", path);
    }

    Call delete() {
      return new Call("delete_file", Check.exists(path, false), "path", path, "recursive", true);
    }

    Call findNeedle() {
      return new Call(
          "search_code", Check.contains(names.getLast()), "path", path, "pattern", NEEDLE);
    }

    Call findAll() {
      return new Call(
          "search_files",
          Check.contains(names.size() + " matches"),
          "path",
          path,
          "pattern",
          "*.txt",
          "max_results",
          5000);
    }
  }

  public List<Case> all() {
    return Stream.of(reads(), changes(), moves(), searches()).flatMap(List::stream).toList();
  }

  /** The tools of /mcp/files that differ from those of /mcp. */
  public List<Case> ofFilesRoute() {
    return List.of(
        onFolder("list_directory", Folder::list),
        onFile(
            "edit_block",
            file ->
                changesOf(file.text())
                    .edits(
                        (path, from, to, check) ->
                            new Call(
                                "edit_block",
                                check,
                                "file_path",
                                path,
                                "old_string",
                                from,
                                "new_string",
                                to))
                    .get()),
        onFolder(
            "start_search",
            folder ->
                new Call(
                    "start_search",
                    Check.contains(folder.names().getLast()),
                    "path",
                    folder.path(),
                    "pattern",
                    NEEDLE,
                    "search_type",
                    "content")));
  }

  private List<Case> reads() {
    return List.of(
        onFile(
            "read_file",
            file ->
                new Call(
                    "read_file",
                    Check.contains(file.text().substring(0, Texts.SMALL_BYTES)),
                    "path",
                    file.path())),
        onFile(
            "get_file_info",
            file ->
                new Call(
                    "get_file_info",
                    Check.contains("size=" + file.text().length()),
                    "path",
                    file.path())),
        onFolder("list_directory", Folder::list),
        new Case(
            "read_multiple_files",
            desk.scaled(READ_TOGETHER) + " files",
            () -> {
              Folder folder = folder(READ_TOGETHER);
              List<String> paths =
                  folder.names().stream()
                      .map(name -> folder.path().resolve(name).toString())
                      .toList();
              return new Call(
                  "read_multiple_files",
                  Check.containsAll(paths).and(Check.contains(NEEDLE)),
                  "paths",
                  paths);
            }));
  }

  private List<Case> changes() {
    return List.of(
        new Case(
            "write_file",
            desk.scaled(SENT_KIB) + " KiB",
            () ->
                changesOf(desk.texts().ofSize(desk.scaled(SENT_KIB) * 1024))
                    .writes(Changes::rewrite)
                    .get()),
        onFile("edit_block", file -> changesOf(file.text()).edits(Changes::editBlock).get()),
        onFile("apply_patch", file -> changesOf(file.text()).edits(FileCases::patch).get()),
        onFile(
            "undo_change",
            file -> {
              desk.call(Changes.rewrite(file.path(), "gone", Check.fileHolds(file.path(), "gone")));
              return new Call("undo_change", Check.fileHolds(file.path(), file.text()));
            }),
        new Case(
            "create_directory",
            "",
            () -> {
              Path made = desk.fresh().resolve("made");
              return new Call("create_directory", Check.exists(made, true), "path", made);
            }),
        Case.report("list_changes", "create_directory"));
  }

  private Changes changesOf(String text) throws IOException {
    return new Changes(desk.fresh(), text);
  }

  private static Call patch(Path file, String from, String to, Check check) {
    var edits = List.of(Map.of("old_text", from, "new_text", to));
    var update = Map.of("op", "update", "path", file.toString(), "edits", edits);
    return new Call("apply_patch", check, "operations", List.of(update));
  }

  private List<Case> moves() {
    return List.of(
        onFolder("move_file", folder -> carry("move_file", folder)),
        onFolder("copy_file", folder -> carry("copy_file", folder)),
        onFolder(
            "restore_deleted",
            folder ->
                new Call(
                    "restore_deleted",
                    folder.isAt(folder.path()),
                    "trash_id",
                    desk.idFrom(folder.delete(), "trash_id"))),
        onFolder("delete_file", Folder::delete),
        Case.report("list_deleted", "input-"));
  }

  private static Call carry(String tool, Folder folder) {
    Path place = folder.path().resolveSibling("elsewhere");
    return new Call(tool, folder.isAt(place), "source", folder.path(), "destination", place);
  }

  private List<Case> searches() {
    return List.of(
        onFolder("search_files", Folder::findAll),
        onFolder(
            "get_more_search_results",
            folder ->
                new Call(
                    "get_more_search_results",
                    Check.contains(folder.names().getLast()),
                    "search_id",
                    desk.idFrom(folder.findAll(), "search_id"),
                    "length",
                    5000)),
        onFolder("search_code", Folder::findNeedle),
        onFolder(
            "stop_search",
            folder -> {
              String id = desk.idFrom(folder.findNeedle(), "search_id");
              return new Call("stop_search", Check.contains(id), "search_id", id);
            }),
        Case.report("list_searches", "needle"));
  }

  private Case onFile(String tool, Case.On<Texts.TextFile> on) {
    int kib = desk.scaled(FILE_KIB);
    return new Case(
        tool,
        kib + " KiB",
        () -> on.call(desk.texts().file(desk.fresh().resolve("file.txt"), kib * 1024)));
  }

  private Case onFolder(String tool, Case.On<Folder> on) {
    return new Case(tool, desk.scaled(FILES) + " files", () -> on.call(folder(FILES)));
  }

  private Folder folder(int usualFiles) throws IOException {
    Path folder = Files.createDirectory(desk.fresh().resolve("folder"));
    List<String> names = Texts.emptyFiles(folder, desk.scaled(usualFiles));
    for (String name : names) {
      Files.writeString(
          folder.resolve(name),
          name.equals(names.getLast()) ? NEEDLE + "\n" : desk.texts().ofSize(256));
    }
    return new Folder(folder, names);
  }
}
