package dev.fleetbridge.device.repo.symbols;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.repo.sources.Sources;
import dev.fleetbridge.protocol.tools.repo.RepoMap;
import dev.fleetbridge.protocol.tools.repo.RepoSymbols;
import dev.fleetbridge.protocol.tools.repo.Tokens;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.PriorityQueue;

/**
 * One repo_map call. Entries are taken by weight until the budget is spent, so large folders open
 * further than small ones, and only the files that are shown get parsed.
 */
public final class Mapper {
  private static final int SYMBOL_CHARS = 120;

  /**
   * A folder's first file weighs this many times less than the folder, and later ones ever less.
   */
  private static final int FILE_DIVISOR = 6;

  private final Sources sources;
  private final Outlines outlines;
  private final RepoMap call;
  private final PriorityQueue<Offer> offers =
      new PriorityQueue<>(Comparator.comparingDouble(Offer::weight).reversed());
  private int room;
  private int filesShown;

  private record Offer(double weight, Runnable take) {}

  public Mapper(Sources sources, Outlines outlines, RepoMap call) {
    this.sources = sources;
    this.outlines = outlines;
    this.call = call;
  }

  public RepoMap.Result run() throws IOException {
    Sources.Walk walk = sources.walk(call.path(), false);
    Branch top = Branch.of(walk.shelves());
    room = Tokens.room(call.tokenBudget(), walk.top().toString());
    open(top, 0, 1);
    while (!offers.isEmpty()) {
      offers.remove().take().run();
    }
    var entries = new ArrayList<RepoMap.Entry>();
    top.list(0, entries);
    return new RepoMap.Result(walk.top().toString(), top.count, filesShown, entries);
  }

  private void open(Branch branch, int level, int depth) {
    int rank = 0;
    for (var folder :
        branch.folders.entrySet().stream()
            .sorted(Comparator.comparingInt(each -> -each.getValue().count))
            .toList()) {
      // A small folder beside large ones still tells how the project is laid out.
      double weight = Math.max(folder.getValue().count, branch.count / (2.0 + rank++));
      offers.add(
          new Offer(
              weight, () -> takeFolder(branch, folder.getKey(), folder.getValue(), level, depth)));
    }
    offers.add(
        new Offer(weightOfFile(branch, 0), () -> takeFile(branch, branch.leaves(), 0, level)));
  }

  /** A chain of folders that hold nothing else takes one line. */
  private void takeFolder(Branch parent, String name, Branch folder, int level, int depth) {
    if (depth < call.depth() && folder.holdsOnlyOneFolder()) {
      folder.folders.forEach(
          (next, inner) -> takeFolder(parent, name + next, inner, level, depth + 1));
    } else if (spend(new RepoMap.Entry(level, name, folder.count, List.of()))) {
      parent.shownFolders.put(name, folder);
      if (depth < call.depth()) {
        open(folder, level + 1, depth + 1);
      }
    }
  }

  private void takeFile(Branch branch, List<Branch.Leaf> leaves, int index, int level) {
    if (index == leaves.size()) {
      return;
    }
    String name = leaves.get(index).entry().name();
    var bare = new RepoMap.Entry(level, name, 0, List.of());
    if (bare.render().length() < room) {
      var full = new RepoMap.Entry(level, name, 0, symbolsOf(leaves.get(index)));
      branch.shownFiles.put(name, spend(full) || !spend(bare) ? full.symbols() : List.of());
      filesShown++;
      offers.add(
          new Offer(
              weightOfFile(branch, index + 1), () -> takeFile(branch, leaves, index + 1, level)));
    }
  }

  private static double weightOfFile(Branch branch, int index) {
    return branch.count / (double) (FILE_DIVISOR * (1 + index));
  }

  private boolean spend(RepoMap.Entry entry) {
    int cost = entry.render().length() + 1;
    if (cost > room) {
      return false;
    }
    room -= cost;
    return true;
  }

  /** Top-level names. If there is only one, its methods tell more than it does, and follow it. */
  private List<String> symbolsOf(Branch.Leaf leaf) {
    List<Outline.Definition> all = outlineOf(leaf).definitions();
    boolean hasOneTop =
        all.stream().filter(definition -> definition.depth() == 0).limit(2).count() == 1;
    var names = new LinkedHashSet<String>();
    int length = 0;
    for (Outline.Definition definition : all) {
      boolean isShown =
          definition.depth() == 0
              || (hasOneTop
                  && definition.depth() == 1
                  && definition.kind() != RepoSymbols.Kind.CONST);
      if (isShown && !names.contains(definition.name())) {
        length += definition.name().length() + 1;
        if (length > SYMBOL_CHARS) {
          names.add("…");
          break;
        }
        names.add(definition.name());
      }
    }
    return List.copyOf(names);
  }

  private Outline outlineOf(Branch.Leaf leaf) {
    FileMemo memo = FileMemo.of(leaf.entry());
    Outline outline = memo.outline();
    if (outline == null && memo.language() != null) {
      try (Folder folder = sources.inventory().open(leaf.shelf().view())) {
        outline = outlines.read(leaf.shelf().view(), folder, leaf.entry(), "", false);
      } catch (DiskException unreadable) {
        // The file is shown by its name alone.
      }
    }
    return requireNonNullElse(outline, Outline.SKIPPED);
  }
}
