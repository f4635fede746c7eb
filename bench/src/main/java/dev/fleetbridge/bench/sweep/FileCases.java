package dev.fleetbridge.bench.sweep;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Caller;
import dev.fleetbridge.bench.client.Check;
import dev.fleetbridge.bench.inputs.Changes;
import dev.fleetbridge.bench.inputs.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The file and search tools, on a file and a folder of one size. */
public final class FileCases {
  /** A command line cannot carry a much longer argument. */
  private static final int MAX_SENT_BYTES = 100 * 1024;

  private static final String NEEDLE = "a needle in the haystack";

  private final Caller helper;
  private final Path base;
  private final Path folder;
  private final List<String> names;
  private final Texts.TextFile file;
  private final String sent;
  private final String ofFile;
  private final String ofFolder;
  private int lastName;

  /** The helper makes the calls that set a case up. */
  public FileCases(Caller helper, Path base, int kibibytes, int files, Texts texts)
      throws IOException {
    this.helper = helper;
    this.base = base;
    folder = Files.createDirectory(base.resolve("folder"));
    names = Texts.emptyFiles(folder, files);
    for (String name : names) {
      Files.writeString(folder.resolve(name), texts.ofSize(512));
    }
    Files.writeString(folder.resolve(names.getLast()), NEEDLE + "\n");
    file = texts.file(base.resolve("file.txt"), kibibytes * 1024);
    sent = texts.ofSize(Math.min(kibibytes * 1024, MAX_SENT_BYTES));
    ofFile = kibibytes + " KiB";
    ofFolder = files + " files";
  }

  public List<Case> all() throws IOException {
    return Stream.of(reads(), changes(), moves(), searches()).flatMap(List::stream).toList();
  }

  private List<Case> reads() {
    Check start = Check.contains(file.text().substring(0, Texts.SMALL_BYTES - 1));
    List<String> some =
        names.stream().limit(50).map(name -> folder.resolve(name).toString()).toList();
    return List.of(
        Case.of(ofFile, new Call("read_file", start, "path", file.path())),
        Case.of(
            ofFile,
            new Call(
                "get_file_info",
                Check.contains("size=" + file.text().length()),
                "path",
                file.path())),
        Case.of(ofFolder, new Call("list_directory", Check.containsAll(names), "path", folder)),
        Case.of(
            some.size() + " files",
            new Call(
                "read_multiple_files",
                Check.containsAll(some).and(Check.contains(" 0 failed")),
                "paths",
                some)));
  }

  private List<Case> changes() throws IOException {
    var edited = new Changes(base, file.text());
    Supplier<Call> patches =
        edited.edits(
            (path, from, to, check) -> {
              var edits = List.of(Map.of("old_text", from, "new_text", to));
              var update = Map.of("op", "update", "path", path.toString(), "edits", edits);
              return new Call("apply_patch", check, "operations", List.of(update));
            });
    Supplier<Call> writes = new Changes(base, sent).writes(Changes::rewrite);
    Supplier<Call> edits = edited.edits(Changes::editBlock);
    return List.of(
        new Case("write_file", sent.length() / 1024 + " KiB", writes::get),
        new Case("edit_block", ofFile, edits::get),
        new Case("apply_patch", ofFile, patches::get),
        new Case(
            "undo_change",
            ofFile,
            () -> {
              helper.call(
                  Changes.rewrite(file.path(), "gone", Check.fileHolds(file.path(), "gone")));
              return new Call("undo_change", Check.fileHolds(file.path(), file.text()));
            }));
  }

  /** Each puts the folder back where it was, for the next. */
  private List<Case> moves() {
    Call delete =
        new Call("delete_file", Check.contains("trash_id"), "path", folder, "recursive", true);
    return List.of(
        new Case(
            "move_file",
            ofFolder,
            () -> {
              Path away = Files.move(folder, base.resolve("away-" + ++lastName));
              return new Call("move_file", isBack(), "source", away, "destination", folder);
            }),
        new Case(
            "restore_deleted", ofFolder, () -> restore(Case.idIn(helper.call(delete), "trash_id"))),
        new Case(
            "delete_file",
            ofFolder,
            () -> {
              Path doomed = Files.createDirectory(base.resolve("doomed-" + ++lastName));
              Texts.emptyFiles(doomed, names.size());
              return new Call(
                  "delete_file", Check.exists(doomed, false), "path", doomed, "recursive", true);
            }));
  }

  private Call restore(String id) {
    return new Call("restore_deleted", isBack(), "trash_id", id);
  }

  private Check isBack() {
    return Check.fileHolds(folder.resolve(names.getLast()), NEEDLE + "\n");
  }

  private List<Case> searches() {
    Check found = Check.contains(names.getLast());
    Call code = new Call("search_code", found, "path", folder, "pattern", NEEDLE);
    Call every =
        new Call(
            "search_files",
            Check.contains(names.size() + " matches"),
            "path",
            folder,
            "pattern",
            "*.txt",
            "max_results",
            5000);
    return List.of(
        Case.of(ofFolder, code),
        Case.of(ofFolder, every),
        new Case(
            "get_more_search_results",
            ofFolder,
            () ->
                new Call(
                    "get_more_search_results",
                    found,
                    "search_id",
                    Case.idIn(helper.call(every), "search_id"),
                    "length",
                    5000)),
        new Case(
            "stop_search",
            ofFolder,
            () -> {
              String id = Case.idIn(helper.call(code), "search_id");
              return new Call("stop_search", Check.contains(id), "search_id", id);
            }));
  }
}
