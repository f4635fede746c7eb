package dev.fleetbridge.device.inventory;

import dev.fleetbridge.device.disk.Kind;
import dev.fleetbridge.device.disk.NameBytes;
import dev.fleetbridge.device.ignore.IgnoreFiles;
import dev.fleetbridge.device.ignore.IgnoreRules;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A folder as a search sees it: its entries, and the ignore rules that reach them. */
public final class View {
  private final KnownFolder folder;
  private final @Nullable View above;
  private final List<String> names;
  private final Listing listing;
  private final IgnoreRules.Sources sources;
  private final IgnoreRules rules;

  private final boolean hasIgnoreFiles;
  private volatile @Nullable Selection usual;
  private volatile byte @Nullable [] pathBytes;

  /** The rules of a folder above a root do not reach into it. */
  View(
      KnownFolder folder,
      @Nullable View above,
      boolean isRoot,
      Listing listing,
      IgnoreRules.Sources sources) {
    this.folder = folder;
    this.above = above;

    this.listing = listing;
    this.sources = sources;
    String name = folder.name();
    names = new ArrayList<>(above == null ? List.of() : above.names);
    names.add(name);
    rules =
        isRoot || above == null ? IgnoreRules.atRoot(sources) : above.rules.enter(name, sources);
    hasIgnoreFiles = hasIgnoreFiles(listing);
  }

  public Path path() {
    return folder.path;
  }

  /** The names of the folders from the outermost root down to this one. */
  public List<String> names() {
    return names;
  }

  public Trust trust() {
    return listing.trust;
  }

  /** Git's own folder counts as ignored. */
  public Selection select(boolean includeIgnored, boolean includeHidden) {
    if (includeIgnored || includeHidden) {
      return filter(includeIgnored, includeHidden);
    }
    Selection known = usual;
    if (known == null) {
      known = filter(false, false);
      usual = known;
    }
    return known;
  }

  /** The entries that one of its selections lacks. */
  public List<KnownEntry> leftOutOf(Selection selection) {
    var selected = new HashSet<>(selection.entries());
    return listing.visible.stream().filter(entry -> !selected.contains(entry)).toList();
  }

  /** The names that the deny list covers. */
  public List<String> hiddenNames() {
    return listing.hidden.stream().map(entry -> entry.name()).toList();
  }

  /** The path as the kernel knows it, with a slash at its end. */
  byte[] pathBytes() {
    byte[] known = pathBytes;
    if (known == null) {
      known = NameBytes.encode(folder.path + "/");
      pathBytes = known;
    }
    return known;
  }

  KnownFolder folder() {
    return folder;
  }

  static boolean hasIgnoreFiles(Listing listing) {
    return listing.find(IgnoreFiles.GITIGNORE) != null || listing.find(IgnoreFiles.GIT) != null;
  }

  /** Whether it still holds, without reading anything. */
  boolean holds(@Nullable View above, Listing listing) {
    return !hasIgnoreFiles && holds(above, listing, sources);
  }

  boolean holds(@Nullable View above, Listing listing, IgnoreRules.Sources sources) {
    return Objects.equals(this.above, above)
        && this.listing.equals(listing)
        && this.sources.equals(sources);
  }

  private Selection filter(boolean includeIgnored, boolean includeHidden) {
    var entries = new ArrayList<KnownEntry>(listing.visible.size());

    for (KnownEntry entry : listing.visible) {
      if ((includeHidden || !entry.name().startsWith(".")) && (includeIgnored || !ignores(entry))) {
        entries.add(entry);
      }
    }
    return new Selection(entries.size() == listing.visible.size() ? listing.visible : entries);
  }

  private boolean ignores(KnownEntry entry) {
    return entry.name().equals(IgnoreFiles.GIT)
        || rules.ignores(entry.name(), entry.kind() == Kind.DIRECTORY);
  }
}
