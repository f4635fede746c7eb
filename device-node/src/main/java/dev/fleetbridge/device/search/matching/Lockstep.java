package dev.fleetbridge.device.search.matching;

import java.util.BitSet;

/**
 * Runs a {@link Dfa} over four parts of a text at once. Each byte's look-up has to wait for the one
 * before it, so a processor does four such chains in little more than the time of one.
 */
final class Lockstep {
  private static final int PARTS = 4;

  private final Dfa dfa;
  private final BitSet matches = new BitSet();
  private final Dfa.Cursor[] parts = new Dfa.Cursor[PARTS];

  Lockstep(Dfa dfa) {
    this.dfa = dfa;
  }

  /** Marks what {@link Engine#find} would give for each matching line. The set is reused. */
  BitSet findAll(byte[] text, int from, int to) {
    matches.clear();
    for (int i = 0, start = from; i < PARTS; i++) {
      int middle = start + (to - start) / (PARTS - i);
      int end = Math.min(to, Words.lineEnd(text, middle, to) + 1);
      parts[i] = new Dfa.Cursor(start, end);
      start = end;
    }
    while (dfa.hasRoomFor(PARTS) && runTogether(text)) {
      for (Dfa.Cursor part : parts) {
        if (dfa.step(text, part)) {
          mark(text, part);
        }
      }
    }
    // Finishing one part can make the automaton forget the states of the others.
    for (Dfa.Cursor part : parts) {
      int at = part.at == part.end ? part.end : Words.lineStart(text, from, part.at);
      while ((at = dfa.find(text, at, part.end)) >= 0) {
        matches.set(at);
        at = Words.lineEnd(text, at, to) + 1;
      }
    }
    return matches;
  }

  /** Goes on until a move is not in the table. False once a part is at its end. */
  private boolean runTogether(byte[] text) {
    int count = Integer.MAX_VALUE;
    for (Dfa.Cursor part : parts) {
      count = Math.min(count, part.end - part.at);
    }
    int[] table = dfa.table();
    int atA = parts[0].at;
    int atB = parts[1].at;
    int atC = parts[2].at;
    int atD = parts[3].at;
    int a = parts[0].state;
    int b = parts[1].state;
    int c = parts[2].state;
    int d = parts[3].state;
    int done = 0;
    // The table's length is a power of two, so the masks only spare the bounds checks.
    for (; done < count; done++) {
      int nextA = table[(a + (text[atA + done] & 0xff)) & (table.length - 1)];
      int nextB = table[(b + (text[atB + done] & 0xff)) & (table.length - 1)];
      int nextC = table[(c + (text[atC + done] & 0xff)) & (table.length - 1)];
      int nextD = table[(d + (text[atD + done] & 0xff)) & (table.length - 1)];
      if ((nextA | nextB | nextC | nextD) < 0) {
        break;
      }
      a = nextA;
      b = nextB;
      c = nextC;
      d = nextD;
    }
    parts[0].moveTo(atA + done, a);
    parts[1].moveTo(atB + done, b);
    parts[2].moveTo(atC + done, c);
    parts[3].moveTo(atD + done, d);
    return done < count;
  }

  private void mark(byte[] text, Dfa.Cursor part) {
    matches.set(part.at);
    part.moveTo(Words.lineEnd(text, part.at, part.end) + 1, Dfa.AT_LINE_START);
  }
}
