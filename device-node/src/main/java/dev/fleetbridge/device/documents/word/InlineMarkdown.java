package dev.fleetbridge.device.documents.word;

import dev.fleetbridge.device.documents.office.Element;
import dev.fleetbridge.device.documents.office.Relationships;
import java.util.function.Function;

/** Renders the runs of one paragraph. Neighbours that look alike share their marks. */
final class InlineMarkdown {
  private final Relationships links;
  private final Function<Element, String> textBoxes;
  private final StringBuilder done = new StringBuilder();
  private final StringBuilder pending = new StringBuilder();
  private String pendingMarks = "";

  private InlineMarkdown(Relationships links, Function<Element, String> textBoxes) {
    this.links = links;
    this.textBoxes = textBoxes;
  }

  static String of(Element paragraph, Relationships links, Function<Element, String> textBoxes) {
    var inline = new InlineMarkdown(links, textBoxes);
    inline.addContent(paragraph, "");
    inline.flush();
    return inline.done.toString();
  }

  /** The same label for a note or comment and for the reference to it. */
  static String noteLabel(Element element) {
    String kind =
        element.name().startsWith("footnote") ? "" : element.name().replace("Reference", "");
    return "[^" + kind + element.attribute("id") + "]";
  }

  private void addContent(Element parent, String marks) {
    for (Element element : parent.children()) {
      String letters = Runs.lettersOf(element);
      if (letters != null) {
        add(letters, marks);
      } else if (Runs.isShown(element)) {
        addElement(element, marks);
      }
    }
  }

  private void addElement(Element element, String marks) {
    switch (element.name()) {
      case "r" -> addRun(element);
      case "oMath", "oMathPara" -> add(Equations.textOf(element), "");
      case "ffData" -> add(Symbols.answerIn(element), marks);
      case "hyperlink" -> {
        String address = links.address(element.relationshipId());
        String text = of(element, links, textBoxes);
        add(
            address.isEmpty() || address.equals(text) ? text : "[" + text + "](" + address + ")",
            "");
      }
      case "footnoteReference", "endnoteReference", "commentReference" ->
          add(noteLabel(element), "");
      case "txbxContent" -> add(" [Text box: " + textBoxes.apply(element) + "] ", "");
      case "inline", "anchor" -> {
        if (element.child("graphic").child("graphicData").child("pic").exists()) {
          add("![" + element.child("docPr").attribute("descr") + "](image)", "");
        }
        addContent(element, marks);
      }
      default -> addContent(element, marks);
    }
  }

  /** Raised and lowered text is tagged, or ten squared would read as 102. */
  private void addRun(Element run) {
    Element properties = run.child("rPr");
    String marks = marksOf(properties);
    String tag =
        switch (properties.value("vertAlign")) {
          case "superscript" -> "sup";
          case "subscript" -> "sub";
          default -> "";
        };
    if (tag.isEmpty() || Runs.plainText(run).isBlank()) {
      addContent(run, marks);
    } else {
      add("<" + tag + ">", marks);
      addContent(run, marks);
      add("</" + tag + ">", marks);
    }
  }

  private static String marksOf(Element properties) {
    if (!properties.exists()) {
      return "";
    }
    String style = properties.value("rStyle");
    boolean struck =
        Runs.isOn(properties.child("strike")) || Runs.isOn(properties.child("dstrike"));
    return (struck ? "~~" : "")
        + (Runs.isOn(properties.child("b")) || style.equals("Strong") ? "**" : "")
        + (Runs.isOn(properties.child("i")) || style.equals("Emphasis") ? "*" : "")
        + (style.equals("InlineCode") ? "`" : "");
  }

  private void add(String text, String marks) {
    if (!marks.equals(pendingMarks)) {
      flush();
      pendingMarks = marks;
    }
    (marks.isEmpty() ? done : pending).append(text);
  }

  /** Markdown's marks must touch the words, so spaces at either end go outside them. */
  private void flush() {
    if (pending.isEmpty()) {
      return;
    }
    String text = pending.toString();
    String words = text.strip();
    if (words.isEmpty()) {
      done.append(text);
    } else {
      int start = text.indexOf(words);
      done.append(text, 0, start).append(pendingMarks).append(words);
      done.append(new StringBuilder(pendingMarks).reverse());
      done.append(text, start + words.length(), text.length());
    }
    pending.setLength(0);
  }
}
