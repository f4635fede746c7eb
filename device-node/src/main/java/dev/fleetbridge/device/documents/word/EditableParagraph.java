package dev.fleetbridge.device.documents.word;

import dev.fleetbridge.device.documents.office.Element;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;

/** A paragraph's text as one string, with the run that each part of it came from. */
final class EditableParagraph {
  /** One text, symbol, tab or break of a run. */
  private record Piece(Element run, Element element, int start, int end) {}

  private final List<Piece> pieces = new ArrayList<>();
  private final StringBuilder letters = new StringBuilder();
  private final boolean isCopy;

  private EditableParagraph(boolean isCopy) {
    this.isCopy = isCopy;
  }

  static List<EditableParagraph> allIn(Element part) {
    var all = new ArrayList<EditableParagraph>();
    new EditableParagraph(false).gather(part, false, all);
    return all;
  }

  /**
   * Whether it is the second copy of a text box, which changes with the first and is not counted.
   */
  boolean isCopy() {
    return isCopy;
  }

  String text() {
    return letters.toString();
  }

  List<Integer> occurrencesOf(String wanted) {
    var starts = new ArrayList<Integer>();
    String text = text();
    for (int at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + wanted.length())) {
      starts.add(at);
    }
    return starts;
  }

  /**
   * Replaces only the words that differ, so those at either end keep their own formats. It may be
   * called once.
   *
   * @return whether the words that went all had one format
   */
  boolean replace(List<Integer> starts, String oldText, String newText) {
    int head = sharedHead(oldText, newText);
    int tail = sharedHead(reversed(oldText.substring(head)), reversed(newText.substring(head)));
    String added = newText.substring(head, newText.length() - tail);
    var edited = new LinkedHashMap<Piece, StringBuilder>();
    boolean oneFormat = true;
    for (int start : starts.reversed()) {
      int from = start + head;
      int to = start + oldText.length() - tail;
      // Added words with none removed take after the matched letter before them, if there is one.
      int first = pieceAt(from == to && head > 0 ? from - 1 : from);
      for (int i = first; i == first || (i < pieces.size() && pieces.get(i).start < to); i++) {
        Piece piece = pieces.get(i);
        edited
            .computeIfAbsent(
                piece, _ -> new StringBuilder(letters.substring(piece.start, piece.end)))
            .replace(
                Math.max(from, piece.start) - piece.start,
                Math.min(to, piece.end) - piece.start,
                i == first ? added : "");
        oneFormat &=
            added.isEmpty() || piece.run.child("rPr").matches(pieces.get(first).run.child("rPr"));
      }
    }
    edited.forEach((piece, text) -> rewrite(piece, text.toString()));
    return oneFormat;
  }

  private void gather(Element parent, boolean inCopy, List<EditableParagraph> all) {
    for (Element child : parent.children()) {
      String text = parent.is("r") ? Runs.lettersOf(child) : null;
      if (text != null && !text.isEmpty()) {
        pieces.add(new Piece(parent, child, letters.length(), letters.length() + text.length()));
        letters.append(text);
      } else if (child.is("p")) {
        var paragraph = new EditableParagraph(inCopy);
        all.add(paragraph);
        paragraph.gather(child, inCopy, all);
      } else if (!Runs.holdsNoText(child)) {
        gather(child, inCopy || Runs.isCopy(child), all);
      }
    }
  }

  private int pieceAt(int index) {
    var probe = new Piece(Element.NONE, Element.NONE, index, index);
    int found = Collections.binarySearch(pieces, probe, Comparator.comparingInt(Piece::start));
    return found >= 0 ? found : -found - 2;
  }

  private void rewrite(Piece piece, String text) {
    var content = new ArrayList<Element>();
    String before = letters.substring(piece.start, piece.end);
    if (!piece.element.is("t") && text.contains(before)) { // A page break must stay one.
      int at = text.indexOf(before);
      content.addAll(Runs.contentOf(text.substring(0, at), piece.run));
      content.add(piece.element);
      content.addAll(Runs.contentOf(text.substring(at + before.length()), piece.run));
    } else {
      content.addAll(Runs.contentOf(text, piece.run));
    }
    int index = piece.run.children().indexOf(piece.element);
    piece.run.children().remove(index);
    piece.run.children().addAll(index, content);
  }

  /** How many characters of whole words both texts start with. */
  private static int sharedHead(String one, String other) {
    int shared = Arrays.mismatch(one.toCharArray(), other.toCharArray());
    int length = shared < 0 ? one.length() : shared;
    while (length > 0 && (splitsWord(one, length) || splitsWord(other, length))) {
      length--;
    }
    return length;
  }

  private static boolean splitsWord(String text, int index) {
    if (index == text.length()) {
      return false;
    }
    char before = text.charAt(index - 1);
    char after = text.charAt(index);
    return Character.isLowSurrogate(after)
        || (Character.isLetterOrDigit(before)
            && Character.isLetterOrDigit(after)
            && !Character.isIdeographic(after));
  }

  private static String reversed(String text) {
    return new StringBuilder(text).reverse().toString();
  }
}
