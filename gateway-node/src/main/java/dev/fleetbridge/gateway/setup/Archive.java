package dev.fleetbridge.gateway.setup;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.store.Snapshot;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.PrivateFiles;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipException;

/**
 * A backup: gzipped JSON, so that damage shows in the checksum.
 *
 * @param files the config and keys, in base64, by their path in the home folder
 */
record Archive(Instant madeAt, Map<String, String> files, Snapshot database) {
  private static final String FORMAT_KEY = "fleetbridge_backup";
  private static final int FORMAT = 1;
  private static final int MAX_BYTES = 1024 * 1024 * 1024;
  private static final Pattern STATE_FILE =
      Pattern.compile("(gateway|device)\\.yaml|keys/\\w[\\w.-]*");

  static Archive of(Home home, Snapshot database) throws IOException {
    var files = new TreeMap<String, String>();
    for (String name : stateFiles(home)) {
      files.put(
          name,
          Base64.getEncoder().encodeToString(Files.readAllBytes(home.folder().resolve(name))));
    }
    return new Archive(Instant.now(), files, database);
  }

  /** The config and keys that a home folder has, by their paths in it. */
  static List<String> stateFiles(Home home) throws IOException {
    var names = new ArrayList<>(List.of("gateway.yaml", "device.yaml"));
    if (Files.isDirectory(home.keys())) {
      try (Stream<Path> keys = Files.list(home.keys())) {
        keys.forEach(key -> names.add("keys/" + key.getFileName()));
      }
    }
    return names.stream()
        .filter(STATE_FILE.asMatchPredicate())
        .filter(name -> Files.isRegularFile(home.folder().resolve(name)))
        .toList();
  }

  /** Only its owner can read the file, and it appears whole or not at all. */
  void write(Path file) throws IOException {
    ObjectNode json =
        Json.object()
            .put(FORMAT_KEY, FORMAT)
            .put("made_at", madeAt.toEpochMilli())
            .put("schema", database.schema());
    files.forEach(json.putObject("files")::put);
    json.set("tables", database.tables());
    Path folder = requireNonNull(file.toAbsolutePath().getParent());
    Path draft = Files.createTempFile(folder, ".backup", null);
    try {
      var packed = new ByteArrayOutputStream();
      try (var gzip = new GZIPOutputStream(packed)) {
        gzip.write(Json.bytes(json));
      }
      Files.write(draft, packed.toByteArray(), StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      Files.move(draft, file);
      PrivateFiles.syncFolder(folder);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  static Archive read(Path file) throws IOException {
    JsonNode json;
    try (var gzip = new GZIPInputStream(Files.newInputStream(file))) {
      json = Json.parse(gzip.readNBytes(MAX_BYTES));
    } catch (ZipException | EOFException | Refusal e) {
      throw damaged(file);
    }
    if (json.path(FORMAT_KEY).asInt() > FORMAT) {
      throw Snapshot.fromNewerVersion();
    }
    var files = new TreeMap<String, String>();
    json.path("files").forEachEntry((name, content) -> files.put(name, content.asText()));
    if (json.path(FORMAT_KEY).asInt() != FORMAT
        || !(json.path("tables") instanceof ObjectNode tables)
        || !files.keySet().stream().allMatch(STATE_FILE.asMatchPredicate())) {
      throw damaged(file);
    }
    return new Archive(
        Instant.ofEpochMilli(json.path("made_at").asLong()),
        files,
        new Snapshot(json.path("schema").asInt(), tables));
  }

  void unpackFiles(Home into) throws IOException {
    for (var file : files.entrySet()) {
      PrivateFiles.write(
          into.folder().resolve(file.getKey()), Base64.getDecoder().decode(file.getValue()));
    }
  }

  private static Refusal damaged(Path file) {
    return new Refusal(
        ErrorCode.INVALID_ARGUMENT,
        file + " is damaged, or is not a Fleetbridge backup. Nothing was changed.",
        "Give a file that `fleetbridge backup` wrote.");
  }
}
