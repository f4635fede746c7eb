package dev.fleetbridge.device.files.reading;

import dev.fleetbridge.device.confinement.Place;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.Entry;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.disk.Kind;
import dev.fleetbridge.device.disk.Stat;
import dev.fleetbridge.device.ignore.IgnoreFiles;
import dev.fleetbridge.device.ignore.IgnoreRules;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.tools.files.ListDirectory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** One list_directory call. It goes level by level, so a cut listing still shows the top. */
public final class Listing {
  private static final int PAGE_CHARS = Limits.REPLY_CHARS - 300;

  /** Keeps a folder's entries right after it, ahead of a sibling such as "name.txt". */
  private static final Comparator<ListDirectory.Item> AS_A_TREE =
      Comparator.comparing(item -> item.path().replace('/', '\0'));

  private final Roots roots;
  private final ListDirectory call;
  private final int maxEntries;
  private final boolean details;
  private final ArrayDeque<Level> waiting = new ArrayDeque<>();
  private final List<ListDirectory.Item> page = new ArrayList<>();
  private int seen;
  private int chars;
  private boolean full;

  /** A folder still to list, with the ignore rules of the folder that holds it. */
  private record Level(String path, String name, int depth, IgnoreRules above) {}

  private Listing(Roots roots, ListDirectory call, int maxEntries, boolean details) {
    this.roots = roots;
    this.call = call;
    this.maxEntries = maxEntries;
    this.details = details;
  }

  /** Sizes and times cost a system call for each entry, so they come only with {@code details}. */
  public static ListDirectory.Result of(
      Roots roots, ListDirectory call, int maxEntries, boolean details) throws DiskException {
    return new Listing(roots, call, maxEntries, details).list();
  }

  private ListDirectory.Result list() throws DiskException {
    Place place = roots.locate(call.path());
    chars = place.path().toString().length();
    try (Folder top = roots.openFolder(place)) {
      visit(top, "", 1, collapses(1) ? rulesInside(place) : IgnoreRules.NONE);
      while (!waiting.isEmpty() && !full) {
        descend(top, waiting.removeFirst());
      }
    }
    if (call.depth() > 1) {
      page.sort(AS_A_TREE);
    }
    Integer next = full ? Integer.valueOf(call.offset() + page.size()) : null;
    return new ListDirectory.Result(place.path().toString(), page, full, next);
  }

  private void descend(Folder top, Level level) {
    try (Folder folder = top.folder(level.path())) {
      IgnoreRules rules =
          collapses(level.depth())
              ? level.above().enter(level.name(), IgnoreFiles.read(folder))
              : IgnoreRules.NONE;
      visit(folder, level.path() + "/", level.depth(), rules);
    } catch (DiskException unreadable) {
      page.replaceAll(
          item ->
              item.path().equals(level.path())
                  ? new ListDirectory.Item(
                      item.path(), item.type(), item.modified(), null, "unreadable")
                  : item);
    }
  }

  private void visit(Folder folder, String prefix, int depth, IgnoreRules rules)
      throws DiskException {
    List<Entry> entries = new ArrayList<>(folder.list());
    entries.removeIf(entry -> roots.hides(folder.path(), entry.name()));
    entries.sort(Comparator.comparing(Entry::name));
    for (int i = 0; i < entries.size() && !full; i++) {
      Entry entry = entries.get(i);
      String path = prefix.isEmpty() ? entry.name() : prefix + entry.name();
      boolean enters = entry.kind() == Kind.DIRECTORY && depth < call.depth();
      boolean ignored =
          enters
              && collapses(depth)
              && (entry.name().equals(".git") || rules.ignores(entry.name(), true));
      if (enters && !ignored) {
        waiting.add(new Level(path, entry.name(), depth + 1, rules));
      }
      if (seen++ >= call.offset()) {
        add(item(folder, entry, path, ignored));
      }
    }
  }

  private ListDirectory.Item item(Folder folder, Entry entry, String path, boolean ignored)
      throws DiskException {
    Stat stat = details ? folder.stat(entry.name()) : null;
    return new ListDirectory.Item(
        path,
        entry.kind().type(),
        stat == null ? null : stat.modified(),
        stat == null || stat.kind() != Kind.FILE ? null : Long.valueOf(stat.size()),
        ignored ? "ignored; include_ignored opens it" : null);
  }

  private void add(ListDirectory.Item item) {
    chars += item.render().length() + 1;
    full = page.size() == maxEntries || chars > PAGE_CHARS;
    if (!full) {
      page.add(item);
    }
  }

  private boolean collapses(int depth) {
    return !call.includeIgnored() && depth < call.depth();
  }

  private IgnoreRules rulesInside(Place place) throws DiskException {
    try (Folder folder = roots.open(place)) {
      IgnoreRules.Sources own = IgnoreFiles.read(folder);
      return place.isRoot()
          ? IgnoreRules.atRoot(own)
          : rulesInside(place.parent()).enter(place.name(), own);
    }
  }
}
