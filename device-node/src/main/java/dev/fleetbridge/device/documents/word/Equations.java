package dev.fleetbridge.device.documents.word;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.fleetbridge.device.documents.office.Element;
import java.util.regex.Pattern;

/** Spells an equation on one line. Its letters alone would make 12 of a half, and 23 of a cube. */
final class Equations {
  private static final Pattern ONE_TERM = Pattern.compile("\\p{L}|[\\d.]+|\\([^()]*\\)");

  private Equations() {}

  static String textOf(Element element) {
    String letters = Runs.lettersOf(element);
    if (letters != null || !Runs.isShown(element)) {
      return requireNonNullElse(letters, "");
    }
    return switch (element.name()) {
      case "f" -> "(" + term("", element.child("num")) + term("/", element.child("den")) + ")";
      case "sSub", "sSup", "sSubSup" -> term("", element.child("e")) + scriptsOf(element);
      case "sPre" -> scriptsOf(element) + " " + term("", element.child("e"));
      case "limLow" -> textOf(element.child("e")) + term("_", element.child("lim"));
      case "limUpp" -> textOf(element.child("e")) + term("^", element.child("lim"));
      case "func" -> textOf(element.child("fName")) + term(" ", element.child("e"));
      case "acc" -> term("", element.child("e")) + sign(element, "chr", "\u0302");
      case "bar" -> term("", element.child("e")) + "\u0305";
      case "rad" -> term("", element.child("e")) + "^(1/" + degreeOf(element) + ")";
      case "nary" -> sign(element, "chr", "∫") + scriptsOf(element) + term(" ", element.child("e"));
      case "d" ->
          sign(element, "begChr", "(")
              + listOf(element, "e", sign(element, "sepChr", "|"))
              + sign(element, "endChr", ")");
      case "m" -> listOf(element, "mr", "; ");
      case "mr" -> listOf(element, "e", ", ");
      case "eqArr" -> listOf(element, "e", "; ");
      case "oMathPara" -> listOf(element, "oMath", "\n");
      default -> element.children().stream().map(Equations::textOf).collect(joining());
    };
  }

  private static String degreeOf(Element root) {
    String degree = term("", root.child("deg"));
    return degree.isEmpty() ? "2" : degree;
  }

  private static String scriptsOf(Element element) {
    return term("_", element.child("sub")) + term("^", element.child("sup"));
  }

  /** An operand after its operator, in brackets if it has several parts. */
  private static String term(String operator, Element operand) {
    String text = textOf(operand);
    if (text.isEmpty()) {
      return "";
    }
    return operator + (ONE_TERM.matcher(text).matches() ? text : "(" + text + ")");
  }

  private static String listOf(Element parent, String name, String separator) {
    return parent.children(name).stream().map(Equations::textOf).collect(joining(separator));
  }

  private static String sign(Element element, String property, String usual) {
    Element stated = element.child(element.name() + "Pr").child(property);
    return stated.exists() ? stated.attribute("val") : usual;
  }
}
