package dev.fleetbridge.bench.groups;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Check;
import dev.fleetbridge.bench.client.Endpoint;
import dev.fleetbridge.bench.inputs.Changes;
import dev.fleetbridge.bench.inputs.LogFile;
import dev.fleetbridge.bench.inputs.Texts;
import dev.fleetbridge.bench.measuring.Contest;
import dev.fleetbridge.bench.measuring.Row;
import dev.fleetbridge.bench.systems.Fleet;
import dev.fleetbridge.bench.systems.Lab;
import dev.fleetbridge.bench.systems.Peer;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** Write, edit, list and tail on a remote device in a 128 MB heap, against the faster peer. */
public final class FileWork implements Group {
  private static final int LISTED_FILES = 200;
  private static final int LOG_MEGABYTES = 2048;

  /** The three servers, and how long each row runs. */
  private record Field(Contest contest, Endpoint gateway, Peer filesystem, Peer commander) {
    Row race(String work, Supplier<Call> ours, Supplier<Call> first, Supplier<Call> second)
        throws Exception {
      Contest.Result result =
          contest.times(
              List.of(gateway.side("ours", 1, () -> ours.get().on(Fleet.REMOTE))),
              List.of(filesystem.side(1, first), commander.side(1, second)));
      return result.faster(work + ", remote", 2);
    }
  }

  public FileWork() {}

  @Override
  public String name() {
    return "files";
  }

  @Override
  public List<String> rows() {
    return List.of("write", "edit", "list", "tail");
  }

  @Override
  public void measure(Run run, Lab lab) throws Exception {
    Path root = lab.folder("root");
    var texts = new Texts(run.seed());
    var fleet = new Fleet(lab);
    fleet.up(Map.of(), "--no-local");
    fleet.enrol(Map.of("FLEETBRIDGE_JAVA_OPTS", "-Xmx128m"), "--root", root, "--write");
    Texts.TextFile small = texts.file(root.resolve("small.txt"), Texts.SMALL_BYTES);
    Endpoint gateway = fleet.connect("bench");
    Contest choice = run.contest(500, 500, 1);
    var field =
        new Field(
            run.contest(800, 400, 5),
            gateway,
            Peer.fastest(
                Peer.filesystem(lab, root), choice, () -> Texts.read("read_text_file", small)),
            Peer.fastest(Peer.desktopCommander(lab), choice, () -> Texts.read("read_file", small)));
    // The winners have just run this long.
    gateway
        .side("ours", 1, Texts.reads(List.of(small), Fleet.REMOTE))
        .round()
        .run(run.millis(2500));

    var changes = new Changes(lab.folder("root/changes"), texts.ofSize(Texts.SMALL_BYTES));
    run.row("list", table -> table.add(list(field, lab.folder("root/listed"))));
    run.row(
        "tail",
        table -> {
          int megabytes = run.quick() ? LOG_MEGABYTES / 8 : LOG_MEGABYTES;
          table.add(
              tail(field, LogFile.write(root.resolve("big.log"), megabytes, texts), megabytes));
        });
    run.row("write", table -> table.add(write(field, changes)));
    run.row("edit", table -> table.add(edit(field, changes)));
    if (run.wants("write", "edit")) {
      BareSyncs.measure(lab.folder("bare"), run.millis(1000), run.table());
    }
  }

  private static Row write(Field field, Changes changes) throws Exception {
    return field.race(
        "4 KiB write_file",
        changes.writes(Changes::rewrite),
        changes.writes(
            (file, text, check) -> new Call("write_file", check, "path", file, "content", text)),
        changes.writes(Changes::rewrite));
  }

  private static Row edit(Field field, Changes changes) throws Exception {
    return field.race(
        "edit_block in a 4 KiB file",
        changes.edits(Changes::editBlock),
        changes.edits(
            (file, from, to, check) ->
                new Call(
                    "edit_file",
                    check,
                    "path",
                    file,
                    "edits",
                    List.of(Map.of("oldText", from, "newText", to)))),
        changes.edits(
            (file, from, to, check) ->
                new Call(
                    "edit_block", check, "file_path", file, "old_string", from, "new_string", to)));
  }

  private static Row list(Field field, Path folder) throws Exception {
    Check all = Check.containsAll(Texts.emptyFiles(folder, LISTED_FILES));
    Call shallow = new Call("list_directory", all, "path", folder, "depth", 1);
    Call plain = new Call("list_directory", all, "path", folder);
    return field.race("list_directory of 200 files", () -> shallow, () -> plain, () -> shallow);
  }

  private static Row tail(Field field, LogFile log, int megabytes) throws Exception {
    int lines = LogFile.TAIL_LINES;
    Call ours = new Call("read_file", log.isTail(), "path", log.path(), "offset", -lines);
    // Both peers can come a line short, by counting the nothing after the last line end.
    Call first = new Call("read_text_file", log.holdsTail(), "path", log.path(), "tail", lines + 1);
    Call second = new Call("read_file", log.holdsTail(), "path", log.path(), "offset", -lines - 1);
    String work = String.format(Locale.ROOT, "Last 100 lines of a %,d MB log", megabytes);
    return field.race(work, () -> ours, () -> first, () -> second);
  }
}
