package dev.fleetbridge.device.search.scanning;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.device.disk.Kind;
import dev.fleetbridge.device.inventory.KnownEntry;
import dev.fleetbridge.device.inventory.Selection;
import dev.fleetbridge.device.search.matching.LineFinder;
import dev.fleetbridge.device.search.matching.LinePattern;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.tools.search.SearchFiles;
import dev.fleetbridge.protocol.tools.search.SearchMatch;
import org.jspecify.annotations.Nullable;

/** Looks for entries by name. With a file_pattern it finds no folders. */
final class NameQuery implements Query {
  private final NameFilter files;
  private final boolean filesOnly;
  private final NameFilter names;
  private final @Nullable LinePattern regex;

  NameQuery(SearchFiles call, NameFilter files) {
    this.files = files;
    filesOnly = !requireNonNullElse(call.filePattern(), "").isBlank();
    boolean anyCase = !call.caseSensitive();
    names = call.regex() ? NameFilter.ofGlobs(null) : NameFilter.ofPattern(call.pattern(), anyCase);
    regex = call.regex() ? LinePattern.regex(call.pattern(), anyCase) : null;
  }

  @Override
  public int filesPerTask() {
    return 16_384;
  }

  @Override
  public void search(Position position, Selection selection, Lane lane, Task.Done done) {
    long[] signatures = selection.signatures();
    done.findings().countFiles(signatures.length - selection.folders().size());
    for (int i = 0; i < signatures.length; i++) {
      if (names.mayAccept(signatures[i])) {
        KnownEntry entry = selection.entries().get(i);
        if (lane.visit(position, entry.name(), done.findings()) && accepts(position, entry, lane)) {
          done.findings()
              .add(SearchMatch.ofName(position.pathOf(entry.name()), Names.of(entry.kind())));
        }
      }
    }
  }

  private boolean accepts(Position position, KnownEntry entry, Lane lane) {
    if (filesOnly && (entry.kind() == Kind.DIRECTORY || !position.accepts(files, entry.name()))) {
      return false;
    }
    if (regex == null) {
      return position.accepts(names, entry.name());
    }
    byte[] line = (entry.name() + "\n").getBytes(UTF_8);
    LineFinder finder = lane.finder(regex);
    finder.reset(line, line.length);
    return finder.next(0) >= 0;
  }
}
