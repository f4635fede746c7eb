package dev.fleetbridge.device.repo.symbols;

import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.device.inventory.KnownEntry;
import dev.fleetbridge.device.repo.sources.Shelf;
import dev.fleetbridge.protocol.tools.repo.RepoSymbols;
import dev.fleetbridge.protocol.tools.repo.Tokens;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;

/** The best definitions that a call has met so far. Threads share it. */
final class Matches {
  private static final Comparator<Match> BEST_FIRST =
      Comparator.comparingInt(Match::rank)
          .thenComparingLong(Match::order)
          .thenComparingInt(Match::index);

  private final RepoSymbols call;
  private final String name;
  private final String folded;
  private final String owner;
  private final TreeSet<Match> best = new TreeSet<>(BEST_FIRST);
  private int skipped;

  private record Match(
      int rank,
      long order,
      int index,
      Shelf shelf,
      KnownEntry file,
      Outline.Definition definition) {}

  Matches(RepoSymbols call) {
    this.call = call;
    String asked = requireNonNullElse(call.name(), "").strip();
    String dotted =
        asked.contains("/")
            ? asked
            : asked.replace("::", ".").replaceFirst("(?<=\\w)#", ".").replaceFirst("\\(\\)$", "");
    int dot = asked.contains("/") ? -1 : dotted.lastIndexOf('.');
    name = dotted.substring(dot + 1);
    folded = Outline.fold(name);
    owner = dot < 0 ? "" : dotted.substring(dotted.lastIndexOf('.', dot - 1) + 1, dot);
  }

  /** What the text of every matching file holds, in lower case. It may be empty. */
  String clue() {
    return owner.length() > folded.length() ? Outline.fold(owner) : folded;
  }

  /** The order is the file's place in the walk. */
  void add(Shelf shelf, KnownEntry file, long order, Outline outline) {
    if (outline.equals(Outline.SKIPPED)) {
      skip(1);
    } else if (outline.foldedNames().contains(folded)) {
      List<Outline.Definition> definitions = outline.definitions();
      for (int i = 0; i < definitions.size(); i++) {
        Outline.Definition definition = definitions.get(i);
        if ((call.kind() == null || call.kind() == definition.kind())
            && (owner.isEmpty() || owner.equalsIgnoreCase(definition.owner()))
            && Outline.fold(definition.name()).contains(folded)) {
          keep(new Match(rankOf(definition.name()), order, i, shelf, file, definition));
        }
      }
    }
  }

  synchronized void skip(int files) {
    skipped += files;
  }

  /** Whether nothing from this place in the walk on could still be listed. */
  synchronized boolean isSettledAt(long order) {
    return best.size() > call.maxMatches()
        && best.last().rank() == 0
        && best.last().order() < order;
  }

  synchronized RepoSymbols.Result result(String path, int pending) {
    int room = Tokens.room(call.tokenBudget(), path);
    var symbols = new ArrayList<RepoSymbols.Symbol>();
    for (Match match : best) {
      RepoSymbols.Symbol symbol = match.definition().in(match.shelf().pathOf(match.file()));
      room -= symbol.render().length() + 1;
      if (symbols.size() == call.maxMatches() || room < 0) {
        break;
      }
      symbols.add(symbol);
    }
    return new RepoSymbols.Result(path, symbols, symbols.size() < best.size(), skipped, pending);
  }

  private synchronized void keep(Match match) {
    best.add(match);
    if (best.size() > call.maxMatches() + 1) {
      best.removeLast();
    }
  }

  private int rankOf(String found) {
    if (name.isEmpty() || found.equals(name)) {
      return 0;
    }
    return found.equalsIgnoreCase(name) ? 1 : Outline.fold(found).startsWith(folded) ? 2 : 3;
  }
}
