package dev.fleetbridge.protocol.tools.documents;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A rectangle of cells. Its edges count from 0 and are all inside it. */
public record CellArea(int top, int left, int bottom, int right) {
  public static final CellArea SHEET = new CellArea(0, 0, 1_048_575, 16_383);

  private static final String CORNER = "\\$?([A-Z]{0,3})\\$?(\\d{0,7})";
  private static final Pattern A1 = Pattern.compile(CORNER + "(?: *: *" + CORNER + ")?");
  private static final int LETTERS = 26;

  /** Reads {@code B2}, {@code A1:C9}, {@code A:C}, {@code 5:9} or the open-ended {@code A5:C}. */
  public static CellArea parse(String text) {
    Matcher parts = A1.matcher(text.strip().toUpperCase(Locale.ROOT));
    if (parts.matches()) {
      int second = parts.group(3) == null ? 1 : 3;
      int top = row(parts.group(2), 0);
      int left = column(parts.group(1), 0);
      int bottom = row(parts.group(second + 1), SHEET.bottom);
      int right = column(parts.group(second), SHEET.right);
      boolean named =
          !(parts.group(1) + parts.group(2)).isEmpty()
              && !(parts.group(second) + parts.group(second + 1)).isEmpty();
      if (named && SHEET.holds(top, left) && SHEET.holds(bottom, right)) {
        return new CellArea(top, left, top, left).with(bottom, right);
      }
    }
    throw new Refusal(
        ErrorCode.INVALID_ARGUMENT,
        Names.quote(text) + " is no range of cells.",
        "Write it like B2, A1:C9, A:C or 5:9, within " + SHEET + ".");
  }

  public static String columnName(int column) {
    String last = Character.toString('A' + column % LETTERS);
    return column < LETTERS ? last : columnName(column / LETTERS - 1) + last;
  }

  public static String cellName(int row, int column) {
    return columnName(column) + (row + 1);
  }

  /** The column that a name such as {@code AB} or {@code AB12} starts with. */
  public static int columnOf(String name) {
    int column = 0;
    for (int i = 0; i < name.length() && name.charAt(i) >= 'A'; i++) {
      column = column * LETTERS + name.charAt(i) - 'A' + 1;
    }
    return column - 1;
  }

  public boolean holds(int row, int column) {
    return row >= top && row <= bottom && column >= left && column <= right;
  }

  public boolean meets(CellArea other) {
    return top <= other.bottom && other.top <= bottom && left <= other.right && other.left <= right;
  }

  /** The smallest area around this one and a cell. */
  public CellArea with(int row, int column) {
    return new CellArea(
        Math.min(top, row), Math.min(left, column), Math.max(bottom, row), Math.max(right, column));
  }

  public int width() {
    return right - left + 1;
  }

  public int height() {
    return bottom - top + 1;
  }

  @Override
  public String toString() {
    return cellName(top, left) + (width() + height() == 2 ? "" : ":" + cellName(bottom, right));
  }

  private static int row(String digits, int open) {
    return digits.isEmpty() ? open : Integer.parseInt(digits) - 1;
  }

  private static int column(String letters, int open) {
    return letters.isEmpty() ? open : columnOf(letters);
  }
}
