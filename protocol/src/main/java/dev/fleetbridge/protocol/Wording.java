package dev.fleetbridge.protocol;

import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Phrases that the tools' replies share. */
public final class Wording {
  private Wording() {}

  public static String count(long number, String noun) {
    return number + " " + (number == 1 ? noun : noun.replace("entry", "entrie") + "s");
  }

  public static String change(@Nullable String changeId) {
    return changeId == null ? "" : " change_id=" + changeId;
  }

  /** A name with a line break in it could pose as several entries, so it is quoted as JSON. */
  public static String path(String path) {
    for (int i = 0; i < path.length(); i++) {
      if (path.charAt(i) < ' ') {
        return new TextNode(path).toString();
      }
    }
    return path;
  }

  /** A heading and as many rows as fit in a reply. */
  public static String table(String heading, List<String> rows) {
    var text = new StringBuilder(heading);
    for (int i = 0; i < rows.size(); i++) {
      if (text.length() + rows.get(i).length() > Limits.REPLY_CHARS) {
        return text + "\n[" + (rows.size() - i) + " more rows do not fit; the JSON result has all]";
      }
      text.append('\n').append(rows.get(i));
    }
    return text.toString();
  }

  /** The start of a text, with a mark if there is more. */
  public static String cut(String text, int chars) {
    return text.length() <= chars
        ? text
        : text.substring(0, text.offsetByCodePoints(chars, -1)) + "…";
  }
}
