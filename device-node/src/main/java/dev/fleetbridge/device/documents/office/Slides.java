package dev.fleetbridge.device.documents.office;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.fleetbridge.device.documents.formats.Source;
import dev.fleetbridge.device.documents.paging.Pager;
import dev.fleetbridge.protocol.tools.documents.ReadDocument;
import dev.fleetbridge.protocol.tools.documents.Reading;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The text of a PowerPoint file: each slide's shapes, tables and diagrams, then its notes. */
public final class Slides {
  private Slides() {}

  public static Reading read(ReadDocument call, Source source) throws IOException {
    Archive archive = source.archive();
    String main = requireNonNull(archive.mainPart());
    Relationships links = Relationships.of(archive, main);
    List<Element> slides = archive.read(main).child("sldIdLst").children("sldId");
    var facts =
        new Pager.Facts(
            source.path(),
            "pptx",
            slides.size(),
            archive.property("title"),
            archive.property("creator"));
    return Pager.read(
        call, facts, n -> slide(n, archive, links.part(slides.get(n - 1).relationshipId())));
  }

  private static Reading.Page slide(int number, Archive archive, String part) throws IOException {
    Element slide = archive.read(part);
    Relationships links = Relationships.of(archive, part);
    var lines = new ArrayList<>(linesOf(slide));
    for (String diagram : links.all("diagramData")) {
      lines.addAll(linesOf(archive.readIfPresent(diagram)));
    }
    List<String> notes = linesOf(archive.readIfPresent(links.first("notesSlide")));
    if (!notes.isEmpty()) {
      lines.add("Notes: " + String.join("\n", notes));
    }
    String note = slide.attribute("show").equals("0") ? "This slide is hidden." : null;
    return new Reading.Page(number, String.join("\n", lines), note);
  }

  private static List<String> linesOf(Element element) {
    String placeholder = element.child("nvSpPr").child("nvPr").child("ph").attribute("type");
    if (element.is("Fallback") || placeholder.equals("sldNum")) {
      return List.of();
    }
    if (element.is("p")) {
      return Stream.of(textOf(element)).filter(line -> !line.isBlank()).toList();
    }
    if (element.is("tr")) {
      return List.of(
          element.children("tc").stream()
              .map(cell -> String.join(" ", linesOf(cell)))
              .collect(joining(" | ", "| ", " |")));
    }
    return element.children().stream().flatMap(child -> linesOf(child).stream()).toList();
  }

  private static String textOf(Element element) {
    return switch (element.name()) {
      case "t" -> element.text();
      case "br" -> "\n";
      case "Fallback" -> "";
      default -> element.children().stream().map(Slides::textOf).collect(joining());
    };
  }
}
