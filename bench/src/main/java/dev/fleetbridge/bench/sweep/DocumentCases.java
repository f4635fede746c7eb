package dev.fleetbridge.bench.sweep;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.Check;
import dev.fleetbridge.bench.inputs.OfficeFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** The document tools. */
public record DocumentCases(Desk desk) {
  private static final int PAGES = 10;
  private static final int ROWS = 1000;
  private static final int SENT_ROWS = 200;
  private static final int SENT_SECTIONS = 20;

  public List<Case> all() {
    int pages = desk.scaled(PAGES);
    int rows = desk.scaled(ROWS);
    String last = OfficeFiles.mark(pages);
    return List.of(
        new Case(
            "read_document",
            pages + " PDF pages",
            () -> read(file("pdf", files().pdf(pages)), last)),
        new Case(
            "read_document",
            pages + " Word pages",
            () -> read(file("docx", files().docx(pages)), last)),
        new Case(
            "read_document",
            rows + " rows",
            () -> read(file("xlsx", files().xlsx(rows)), OfficeFiles.mark(rows))),
        write("docx"),
        write("pdf"),
        new Case(
            "edit_document",
            pages + " pages",
            () -> {
              Path file = file("docx", files().docx(pages));
              return new Call(
                  "edit_document",
                  Check.contains("1 replacement"),
                  "path",
                  file,
                  "old_text",
                  last,
                  "new_text",
                  "Changed");
            }),
        new Case(
            "edit_pdf",
            pages + " pages",
            () ->
                new Call(
                    "edit_pdf",
                    Check.contains((pages - 1) + " pages, from " + pages),
                    "path",
                    file("pdf", files().pdf(pages)),
                    "delete_pages",
                    "2")),
        new Case(
            "write_spreadsheet",
            desk.scaled(SENT_ROWS) + " rows",
            () -> {
              List<List<Object>> cells =
                  IntStream.range(0, desk.scaled(SENT_ROWS))
                      .mapToObj(n -> List.<Object>of(OfficeFiles.mark(n), n, desk.unique()))
                      .toList();
              return new Call(
                  "write_spreadsheet",
                  Check.contains(3 * cells.size() + " cells"),
                  "path",
                  desk.fresh().resolve("new.xlsx"),
                  "rows",
                  cells);
            }));
  }

  private Case write(String type) {
    int sections = desk.scaled(SENT_SECTIONS);
    return new Case(
        "write_document",
        sections + " sections to ." + type,
        () -> {
          Path file = desk.fresh().resolve("new." + type);
          String section =
              "## Part %d\n\n"
                  + ("The **supplier** shall deliver lot " + desk.unique() + " in time. ").repeat(8)
                  + "\n\n";
          String content =
              IntStream.range(0, sections).mapToObj(section::formatted).collect(joining());
          return new Call(
              "write_document",
              Check.contains(2 * sections + " blocks").and(Check.exists(file, true)),
              "path",
              file,
              "content",
              content);
        });
  }

  private static Call read(Path file, String lastMark) {
    return new Call(
        "read_document", Check.contains(lastMark), "path", file, "max_chars", 1_000_000);
  }

  private OfficeFiles files() {
    return new OfficeFiles(desk.unique());
  }

  private Path file(String type, byte[] content) throws IOException {
    return Files.write(desk.fresh().resolve("file." + type), content);
  }
}
