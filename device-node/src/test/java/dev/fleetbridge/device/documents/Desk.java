package dev.fleetbridge.device.documents;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.device.TestDevice;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.files.FileWorkers;
import dev.fleetbridge.protocol.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** A device with the files and documents toolsets, and its one writable root. */
final class Desk implements AutoCloseable {
  private final Path root;
  private final Path home;
  private final TestDevice device;

  Desk(Path folder, String documentPolicy) throws IOException {
    root = Files.createDirectories(folder.resolve("root"));
    home = folder.resolve("home");
    device =
        TestDevice.start(
            home,
            "filesystem: {writable_roots: ['%s']}\ndocuments: {%s}".formatted(root, documentPolicy),
            (guardian, settings) -> {
              Roots roots = Roots.open(settings);
              FileWorkers files = FileWorkers.start(guardian, settings, roots);
              return List.of(files, DocumentWorkers.start(guardian, settings, roots, files));
            });
  }

  Path file(String name) {
    return root.resolve(name);
  }

  TestDevice.Pending call(String tool, String path, Object... more) {
    return device.call(tool, Stream.concat(Stream.of("path", path), Stream.of(more)).toArray());
  }

  TestDevice.Pending read(String path, Object... more) {
    return call("read_document", path, more);
  }

  String write(String path, String markdown) {
    return call("write_document", path, "content", markdown).text();
  }

  /** The rows are JSON, with apostrophes for quotes. */
  TestDevice.Pending writeCells(String path, String startCell, String rows) {
    return call(
        "write_spreadsheet", path, "start_cell", startCell, "rows", rows.replace('\'', '"'));
  }

  /** Each row's cells, joined by bars. */
  List<String> rows(String path, Object... more) {
    return read(path, more)
        .json()
        .path("rows")
        .valueStream()
        .map(row -> row.valueStream().map(JsonNode::asText).collect(joining("|")))
        .toList();
  }

  List<String> pages(String path) {
    return read(path).json().path("pages").findValuesAsText("text");
  }

  void undo() {
    device.call("undo_change").text();
  }

  List<ProcessHandle> parsers() {
    return ProcessHandle.current()
        .children()
        .filter(child -> child.info().commandLine().orElse("").contains(home.toString()))
        .toList();
  }

  /** Runs another program in the root, and returns what it printed. */
  String run(String... command) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command).directory(root.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  /** Has LibreOffice save files in another format, in the folder {@code converted}. */
  void convert(String format, String... names) throws IOException, InterruptedException {
    String profile = "-env:UserInstallation=" + root.resolveSibling("office").toUri();
    run(
        Stream.concat(
                Stream.of(
                    "soffice",
                    profile,
                    "--headless",
                    "--convert-to",
                    format,
                    "--outdir",
                    "converted"),
                Stream.of(names))
            .toArray(String[]::new));
  }

  String resource(String name) throws IOException {
    try (InputStream bytes = Desk.class.getResourceAsStream(name)) {
      return Files.readString(Files.write(file(name), bytes.readAllBytes()));
    }
  }

  /** The parts of an Office file, a character for each byte. */
  Map<String, String> parts(String name) throws IOException {
    var parts = new LinkedHashMap<String, String>();
    try (var zip = new ZipInputStream(Files.newInputStream(file(name)))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        parts.put(entry.getName(), new String(zip.readAllBytes(), ISO_8859_1));
      }
    }
    return parts;
  }

  void copyChanging(String from, String to, String part, UnaryOperator<String> change)
      throws IOException {
    Map<String, String> parts = parts(from);
    parts.put(part, change.apply(parts.get(part)));
    try (var zip = new ZipOutputStream(Files.newOutputStream(file(to)))) {
      for (var each : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(each.getKey()));
        zip.write(each.getValue().getBytes(ISO_8859_1));
      }
    }
  }

  static void assertRefused(TestDevice.Pending call, ErrorCode code, String reason) {
    assertThat(call.problem().render()).contains(code.name(), reason);
  }

  @Override
  public void close() {
    device.close();
  }
}
