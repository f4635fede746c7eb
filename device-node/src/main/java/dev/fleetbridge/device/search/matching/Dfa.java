package dev.fleetbridge.device.search.matching;

import dev.fleetbridge.device.search.matching.Expression.Anchor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

/**
 * Matches in time linear in the text. Each state stands for a set of {@link Nfa} steps and is built
 * when first reached, so most bytes cost one table look-up.
 */
final class Dfa implements Engine {
  private static final IntPredicate WORD = Nfa.testOf("\\w", false);

  /** A state is named by where its row starts in the table. */
  private static final int ROW = 256;

  static final int AT_LINE_START = 0;
  private static final int UNKNOWN = -2;
  private static final int MATCHED = -1;

  /** About 2 MB of table. Past this, the states are forgotten and built again. */
  private static final int MAX_STATES = 2048;

  private static final int WIDE_BITS = 14;

  private final Nfa nfa;
  private final Runnable checkpoint;
  private final List<State> states = new ArrayList<>();
  private final Map<State, Integer> rows = new HashMap<>();
  private int[] table = new int[0];

  /** Recent moves on characters outside ASCII, as pairs of key and target. */
  private long[] wideMoves = new long[0];

  private enum Side {
    EDGE,
    WORD,
    OTHER
  }

  private record State(BitSet steps, Side before) {}

  /** A place in a stretch of whole lines. */
  static final class Cursor {
    final int end;
    int at;
    int state = AT_LINE_START;

    Cursor(int at, int end) {
      this.at = at;
      this.end = end;
    }

    void moveTo(int at, int state) {
      this.at = at;
      this.state = state;
    }
  }

  Dfa(Nfa nfa, Runnable checkpoint) {
    this.nfa = nfa;
    this.checkpoint = checkpoint;
    forget();
  }

  @Override
  public int find(byte[] text, int from, int to) {
    var cursor = new Cursor(from, to);
    while (true) {
      int[] moves = table;
      int state = cursor.state;
      int at = cursor.at;
      for (int next; at < to && (next = moves[state + (text[at] & 0xff)]) >= 0; at++) {
        state = next;
      }
      cursor.moveTo(at, state);
      if (at == to || step(text, cursor)) {
        return at == to ? -1 : at;
      }
    }
  }

  /** Moves over one character, or stays and returns true if the line has matched. */
  boolean step(byte[] text, Cursor cursor) {
    int at = cursor.at;
    boolean crlf = text[at] == '\r' && text[at + 1] == '\n';
    int end = crlf ? at + 2 : Utf8.end(text, at);
    int state = move(cursor.state, crlf ? '\n' : Utf8.codePoint(text, at, end));
    if (state != MATCHED) {
      cursor.moveTo(end, state);
    }
    return state == MATCHED;
  }

  /** The next state by state plus byte. It is negative where {@link #step} must decide. */
  int[] table() {
    return table;
  }

  /** Whether this many steps can be taken before any state is forgotten. */
  boolean hasRoomFor(int steps) {
    return states.size() + steps <= MAX_STATES;
  }

  private int move(int from, int c) {
    int state = from;
    if (states.size() == MAX_STATES) {
      State current = states.get(state / ROW);
      forget();
      state = rowOf(current);
    }
    // A carriage return stays out of the table, because its meaning depends on the next byte.
    if (c >= 128 || c == '\r') {
      return moveWide(state, c);
    }
    if (table[state + c] == UNKNOWN) {
      int target = build(states.get(state / ROW), c);
      table[state + c] = target;
    }
    return table[state + c];
  }

  private int moveWide(int state, int c) {
    if (wideMoves.length == 0) {
      wideMoves = new long[2 << WIDE_BITS];
    }
    long key = ((long) state << 32) | c;
    int slot = 2 * (int) ((key * 0x9e3779b97f4a7c15L) >>> (Long.SIZE - WIDE_BITS));
    if (wideMoves[slot] != key) {
      wideMoves[slot + 1] = build(states.get(state / ROW), c);
      wideMoves[slot] = key;
    }
    return (int) wideMoves[slot + 1];
  }

  private int build(State state, int c) {
    checkpoint.run();
    Side after =
        c == '\n' ? Side.EDGE : nfa.hasWordEdges() && WORD.test(c) ? Side.WORD : Side.OTHER;
    var pending = new ArrayDeque<Integer>();
    pending.push(nfa.start());
    state.steps().stream().forEach(pending::push);
    var seen = new BitSet();
    var reached = new BitSet();
    while (!pending.isEmpty()) {
      int index = pending.pop();
      if (seen.get(index)) {
        continue;
      }
      seen.set(index);
      switch (nfa.step(index)) {
        case Nfa.Accept() -> {
          return MATCHED;
        }
        case Nfa.Fork(int one, int other) -> {
          pending.push(one);
          pending.push(other);
        }
        case Nfa.Assert(Anchor anchor, int next) when holds(anchor, state.before(), after) ->
            pending.push(next);
        case Nfa.Read(IntPredicate test, int next) when test.test(c) -> reached.set(next);
        case Nfa.Assert _, Nfa.Read _ -> {}
      }
    }
    return after == Side.EDGE ? AT_LINE_START : rowOf(new State(reached, after));
  }

  private static boolean holds(Anchor anchor, Side before, Side after) {
    return switch (anchor) {
      case LINE_START -> before == Side.EDGE;
      case LINE_END -> after == Side.EDGE;
      case WORD_EDGE -> (before == Side.WORD) != (after == Side.WORD);
      case NO_WORD_EDGE -> (before == Side.WORD) == (after == Side.WORD);
    };
  }

  private int rowOf(State state) {
    Integer known = rows.get(state);
    if (known != null) {
      return known;
    }
    int row = states.size() * ROW;
    states.add(state);
    rows.put(state, row);
    if (row == table.length) {
      table = Arrays.copyOf(table, Math.max(2 * row, 8 * ROW));
      Arrays.fill(table, row, table.length, UNKNOWN);
    }
    return row;
  }

  private void forget() {
    table = new int[0];
    wideMoves = new long[0];
    rows.clear();
    states.clear();
    rowOf(new State(new BitSet(), Side.EDGE));
  }
}
