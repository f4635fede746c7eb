package dev.fleetbridge.bench.groups;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Check;
import dev.fleetbridge.bench.client.Endpoint;
import dev.fleetbridge.bench.inputs.OfficeFiles;
import dev.fleetbridge.bench.inputs.Texts;
import dev.fleetbridge.bench.measuring.Contest;
import dev.fleetbridge.bench.measuring.Side;
import dev.fleetbridge.bench.measuring.Table;
import dev.fleetbridge.bench.systems.Fleet;
import dev.fleetbridge.bench.systems.Lab;
import dev.fleetbridge.bench.systems.Peer;
import dev.fleetbridge.bench.systems.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Reading large documents on a remote device whose parser has a 256 MB heap. Each is timed three
 * ways: as the first call, on files that no server has seen, and on one file again and again.
 */
public final class Documents implements Group {
  private static final int PDF_PAGES = 200;
  private static final int WORD_PAGES = 100;
  private static final int ROWS = 100_000;
  private static final int RANGE_ROWS = 100;

  /** One kind of read: how a file is made from a seed, and what each server is asked. */
  private record Work(
      String title,
      String type,
      Maker maker,
      Function<Path, Call> ours,
      Function<Path, Call> theirs) {}

  private interface Maker {
    byte[] make(OfficeFiles files) throws IOException;
  }

  private record Field(Run run, Path root, Program device, Endpoint gateway, Peer peer) {}

  private long made;

  public Documents() {}

  @Override
  public String name() {
    return "documents";
  }

  @Override
  public List<String> rows() {
    return List.of("pdf", "docx", "xlsx");
  }

  @Override
  public void measure(Run run, Lab lab) throws Exception {
    Path root = lab.folder("root");
    var fleet = new Fleet(lab);
    fleet.up(Map.of(), "--no-local");
    fleet.configureRemote(
        "filesystem: {roots: ['" + root + "']}\ndocuments: {heap_megabytes: 256}\n");
    Program device = fleet.enrol(Map.of());
    Endpoint gateway = fleet.connect("bench");
    Texts.TextFile small = new Texts(run.seed()).file(root.resolve("small.txt"), Texts.SMALL_BYTES);
    Peer peer =
        Peer.fastest(
            Peer.desktopCommander(lab),
            run.contest(0, 500, 1),
            () -> Texts.read("read_file", small));
    gateway.side("ours", 1, Texts.reads(List.of(small), Fleet.REMOTE)).round().run(run.millis(500));
    var field = new Field(run, root, device, gateway, peer);
    for (Work work :
        List.of(
            whole("200-page PDF", "pdf", PDF_PAGES, files -> files.pdf(PDF_PAGES)),
            whole("100-page Word file", "docx", WORD_PAGES, files -> files.docx(WORD_PAGES)),
            lastRows())) {
      run.row(work.type(), table -> race(work, field, table));
    }
  }

  private static Work whole(String title, String type, int pages, Maker maker) {
    Check all = marks(1, pages);
    return new Work(
        title,
        type,
        maker,
        file -> new Call("read_document", all, "path", file, "max_chars", 1_000_000),
        file -> new Call("read_file", all, "path", file));
  }

  /** The worst case for a reader that streams. */
  private static Work lastRows() {
    int first = ROWS - RANGE_ROWS + 1;
    String range = "A" + first + ":F" + ROWS;
    Check only = marks(first, ROWS).and(Check.lacks(OfficeFiles.mark(first - 1)));
    return new Work(
        "Last 100 rows of a 100,000-row workbook",
        "xlsx",
        files -> files.xlsx(ROWS),
        file -> new Call("read_document", only, "path", file, "cell_range", range),
        file -> new Call("read_file", only, "path", file, "range", range));
  }

  private static Check marks(int first, int last) {
    return Check.containsAll(
        IntStream.rangeClosed(first, last).mapToObj(OfficeFiles::mark).toList());
  }

  private void race(Work work, Field field, Table table) throws Exception {
    Function<Path, Call> ours = work.ours().andThen(call -> call.on(Fleet.REMOTE));
    Path one = newFile(work, field);
    field.device().endChildren();
    Side mine = field.gateway().side("ours", 1, () -> ours.apply(one));
    Side theirs = field.peer().side(1, () -> work.theirs().apply(one));
    Contest.Result first =
        new Contest(Duration.ZERO, Duration.ZERO, 1).times(List.of(mine), List.of(theirs));
    table.add(first.note(work.title() + ", first call, which starts the parser"));

    Contest.Result again =
        field
            .run()
            .contest(work.type().equals("docx") ? 1500 : 0, 1500, 5)
            .times(List.of(mine), List.of(theirs));
    table.add(again.faster(work.title() + ", the same file again", 2));

    Contest.Result fresh =
        field
            .run()
            .contest(0, 1500, 5)
            .times(
                List.of(onNewFiles("ours", field.gateway(), ours, work, field)),
                List.of(
                    onNewFiles(
                        field.peer().name(), field.peer().endpoint(), work.theirs(), work, field)));
    table.add(fresh.faster(work.title() + ", a new file each call", 2));
  }

  private Side onNewFiles(
      String name, Endpoint server, Function<Path, Call> call, Work work, Field field) {
    return Side.repeating(
        name,
        () -> {
          Path file = newFile(work, field);
          long nanos = server.call(call.apply(file)).nanos();
          Files.delete(file);
          return nanos;
        });
  }

  /** With a name and words of its own, so that no cache can know it. */
  private Path newFile(Work work, Field field) throws IOException {
    byte[] bytes = work.maker().make(new OfficeFiles(field.run().seed() + ++made));
    return Files.write(field.root().resolve(made + "." + work.type()), bytes);
  }
}
