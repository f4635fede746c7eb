package dev.fleetbridge.device.transfer;

import dev.fleetbridge.protocol.link.Piece;
import java.util.ArrayList;
import java.util.List;

/** What a copy leaves out. All are counted, and the first few are described. */
final class Omissions {
  private static final int DESCRIBED = 20;
  private static final int MAX_CHARS = 300;

  private final List<String> lines = new ArrayList<>();
  private int count;

  void add(String line) {
    count++;
    if (lines.size() < DESCRIBED) {
      lines.add(
          line.length() <= MAX_CHARS
              ? line
              : "…" + line.substring(line.offsetByCodePoints(line.length() - MAX_CHARS, 1)));
    }
  }

  /** Takes on the source's own account, which is bounded like anything else that it says. */
  void addFrom(Piece piece) {
    piece.getLeftOutList().forEach(this::add);
    count += Math.clamp((long) piece.getLeftOutTotal() - piece.getLeftOutCount(), 0, 1 << 30);
  }

  int count() {
    return count;
  }

  List<String> lines() {
    return lines;
  }
}
