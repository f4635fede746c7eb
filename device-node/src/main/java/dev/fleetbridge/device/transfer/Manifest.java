package dev.fleetbridge.device.transfer;

import static java.util.stream.Collectors.joining;

import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.disk.NameBytes;
import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.policy.files.PathRules;
import dev.fleetbridge.policy.windows.WindowsPaths;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.Visible;
import dev.fleetbridge.protocol.link.CopyEntry;
import dev.fleetbridge.runtime.install.Installation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A source's listing, judged by the destination before a byte is written. The source is not
 * trusted: an entry is one name in the folder before it, so it has no way to spell another place.
 */
final class Manifest {
  private static final int NAMED_RISKS = 10;

  private final Roots roots;
  private final Path top;
  private final Allowance allowance;
  private final List<CopyEntry> entries = new ArrayList<>();
  private final BitSet skipped = new BitSet();
  private final Omissions omissions = new Omissions();
  private final List<String> protectedPaths = new ArrayList<>();

  /** The folders from the top down to the last entry, by the paths that they will have. */
  private final List<Path> folders = new ArrayList<>();

  private int skippingBelow = Integer.MAX_VALUE;
  private long sentBytes;
  private long keptBytes;
  private int keptFiles;

  Manifest(Roots roots, Path top, Allowance allowance) {
    this.roots = roots;
    this.top = top;
    this.allowance = allowance;
  }

  void add(CopyEntry entry) {
    allowance.count(entry);
    int depth = entry.getDepth();
    boolean fits =
        entries.isEmpty()
            ? depth == 0 && !entry.hasLinkTarget()
            : depth >= 1 && depth <= folders.size();
    sentBytes += entry.getFileBytes();
    boolean hasKind = entry.getFolder() || entry.hasFileBytes() || entry.hasLinkTarget();
    if (!fits || !hasKind || entry.getFileBytes() < 0 || sentBytes < 0) {
      throw Transfer.malformed("a listing that is no tree");
    }
    folders.subList(depth, folders.size()).clear();
    Path path = depth == 0 ? top : folders.getLast().resolve(nameOf(entry));
    if (depth <= skippingBelow) {
      skippingBelow = depth == 0 || admits(entry, path) ? Integer.MAX_VALUE : depth;
    }
    if (depth >= skippingBelow) {
      skipped.set(entries.size());
    } else if (entry.hasFileBytes()) {
      keptFiles++;
      keptBytes += entry.getFileBytes();
    }
    if (entry.getFolder()) {
      folders.add(path);
    }
    entries.add(entry);
  }

  private boolean admits(CopyEntry entry, Path path) {
    Path folder = folders.getLast();
    if (roots.hides(folder, entry.getName())) {
      omissions.add(top.relativize(path) + ": hidden on the destination");
      return false;
    }
    if (entry.hasLinkTarget() && !staysInside(entry.getLinkTarget(), entry.getDepth())) {
      omissions.add(top.relativize(path) + ": a link that may lead out of the folder");
      return false;
    }
    if (protectedPaths.size() <= NAMED_RISKS
        && PathRules.protects(folder, entry.getName(), entry.getFolder())) {
      protectedPaths.add(path.toString());
    }
    return true;
  }

  /** A link may go up only at its start: after a name, which could be a link, "up" is anywhere. */
  static boolean staysInside(String target, int depth) {
    List<String> names =
        Stream.of(target.split("/", -1)).filter(name -> !name.equals(".")).toList();
    long up = names.stream().takeWhile(".."::equals).count();
    return up < depth
        && !target.isEmpty()
        && !target.startsWith("/")
        && names.stream().skip(up).allMatch(name -> name.isEmpty() || isOneName(name));
  }

  private static String nameOf(CopyEntry entry) {
    if (!isOneName(entry.getName())) {
      throw new Refusal(
          ErrorCode.PATH_DENIED,
          "The source holds "
              + Names.quote(Visible.escape(entry.getName()))
              + ", which is not a file name here. Nothing arrived.",
          "Rename it on the source, or copy an archive.");
    }
    return entry.getName();
  }

  private static boolean isOneName(String name) {
    return !Set.of("", ".", "..").contains(name)
        && name.indexOf('/') < 0
        && name.indexOf(0) < 0
        && name.equals(NameBytes.canonical(name))
        && !(Installation.IS_WINDOWS
            && (name.matches("(?s).*[\\\\:].*") || WindowsPaths.objection(name).isPresent()));
  }

  List<Risk> risks() {
    if (protectedPaths.isEmpty()) {
      return List.of();
    }
    String end = protectedPaths.size() > NAMED_RISKS ? " and more." : ".";
    return List.of(
        new Risk(
            Risk.Kind.PROTECTED_FILE,
            protectedPaths.stream()
                .limit(NAMED_RISKS)
                .collect(joining(", ", "Brings files that run later: ", end))));
  }

  List<CopyEntry> entries() {
    return entries;
  }

  boolean skips(int index) {
    return skipped.get(index);
  }

  boolean isFolder() {
    return entries.getFirst().getFolder();
  }

  Omissions omissions() {
    return omissions;
  }

  long sentBytes() {
    return sentBytes;
  }

  long keptBytes() {
    return keptBytes;
  }

  int keptFiles() {
    return keptFiles;
  }

  int keptEntries() {
    return entries.size() - skipped.cardinality();
  }
}
