package dev.fleetbridge.device.search.scanning;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.device.disk.Kind;
import dev.fleetbridge.device.inventory.KnownEntry;
import dev.fleetbridge.device.search.matching.LineFinder;
import dev.fleetbridge.device.search.matching.LinePattern;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.tools.search.SearchFiles;
import dev.fleetbridge.protocol.tools.search.SearchMatch;
import java.util.List;

/** Looks for entries by name. With a file_pattern it finds no folders. */
final class NameQuery implements Query {
  private final NameFilter files;
  private final boolean filesOnly;
  private final Test test;

  private interface Test {
    boolean accepts(Position position, String name, Lane lane);
  }

  NameQuery(SearchFiles call, NameFilter files) {
    this.files = files;
    filesOnly = !requireNonNullElse(call.filePattern(), "").isBlank();
    if (call.regex()) {
      LinePattern regex = LinePattern.regex(call.pattern(), !call.caseSensitive());
      test = (_, name, lane) -> matches(lane.finder(regex), name);
    } else {
      NameFilter names = NameFilter.ofPattern(call.pattern(), !call.caseSensitive());
      test = (position, name, _) -> position.accepts(names, name);
    }
  }

  @Override
  public void search(
      Position position, List<KnownEntry> entries, Lane lane, Findings findings, List<Task> later) {
    for (int i = 0; i < entries.size(); i++) {
      KnownEntry entry = entries.get(i);
      boolean isFolder = entry.kind() == Kind.DIRECTORY;
      if (!isFolder) {
        findings.countFile();
      }
      if (lane.visit(position, entry.name(), findings)
          && test.accepts(position, entry.name(), lane)
          && !(filesOnly && (isFolder || !position.accepts(files, entry.name())))) {
        findings.add(SearchMatch.ofName(position.pathOf(entry.name()), Names.of(entry.kind())));
      }
    }
  }

  private static boolean matches(LineFinder finder, String name) {
    byte[] line = (name + "\n").getBytes(UTF_8);
    finder.reset(line, line.length);
    return finder.next(0) >= 0;
  }
}
