package dev.fleetbridge.device.documents.pdf;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.pdfbox.cos.COSDictionary;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.cos.COSStream;
import org.apache.pdfbox.pdfparser.PDFStreamParser;
import org.apache.pdfbox.pdmodel.PDPage;

/**
 * Many programs give all pages one list of pictures and drawings. It would keep those of a deleted
 * page in the file, and only the other pages' content tells which of them are still drawn.
 */
final class SharedResources {
  private static final List<COSName> CONTENT =
      List.of(COSName.XOBJECT, COSName.PATTERN, COSName.SHADING, COSName.PROPERTIES);

  /** A font or a mask is never removed, but it may draw any of the others. */
  private static final List<COSName> KINDS =
      Stream.concat(CONTENT.stream(), Stream.of(COSName.FONT, COSName.EXT_G_STATE)).toList();

  /** Something that draws, with the resources that its names stand for. */
  private record Drawing(COSDictionary object, COSDictionary resources) {}

  private final Set<COSDictionary> undrawn;
  private final Set<Drawing> followed = new HashSet<>();

  private SharedResources(Set<COSDictionary> undrawn) {
    this.undrawn = undrawn;
  }

  /** Unlists what the deleted pages list too, unless a kept page draws it. */
  static void release(List<PDPage> kept, List<PDPage> deleted) throws IOException {
    Set<COSDictionary> lists = listsOf(kept);
    Set<COSDictionary> undrawn = membersOf(listsOf(deleted));
    undrawn.retainAll(membersOf(lists));
    var search = new SharedResources(undrawn);
    for (int i = 0; i < kept.size() && !undrawn.isEmpty(); i++) {
      search.follow(kept.get(i));
    }
    for (COSDictionary list : lists) {
      List.copyOf(list.keySet()).stream()
          .filter(name -> undrawn.contains(list.getCOSDictionary(name)))
          .forEach(list::removeItem);
    }
  }

  private static Set<COSDictionary> listsOf(List<PDPage> pages) {
    Set<COSDictionary> lists = Cos.newSet();
    for (PDPage page : pages) {
      addLists(page.getCOSObject(), lists);
      appearancesOn(page).forEach(appearance -> addLists(appearance, lists));
    }
    return lists;
  }

  private static void addLists(COSDictionary owner, Set<COSDictionary> lists) {
    for (COSName kind : CONTENT) {
      COSDictionary list = resourcesOf(owner, new COSDictionary()).getCOSDictionary(kind);
      if (list != null && lists.add(list)) {
        Cos.members(list).forEach(member -> addLists(member, lists));
      }
    }
  }

  private static Set<COSDictionary> membersOf(Set<COSDictionary> lists) {
    Set<COSDictionary> members = Cos.newSet();
    lists.forEach(list -> members.addAll(Cos.members(list)));
    return members;
  }

  /** An annotation has one for each way of pointing at it, and a box one for each of its states. */
  private static List<COSDictionary> appearancesOn(PDPage page) {
    return Cos.dictionaries(page.getCOSObject(), COSName.ANNOTS).stream()
        .flatMap(annotation -> Cos.dictionaries(annotation, COSName.AP).stream())
        .flatMap(ways -> Cos.members(ways).stream())
        .flatMap(way -> way instanceof COSStream ? Stream.of(way) : Cos.members(way).stream())
        .toList();
  }

  private static COSDictionary resourcesOf(COSDictionary owner, COSDictionary inherited) {
    return requireNonNullElse(owner.getCOSDictionary(COSName.RESOURCES), inherited);
  }

  private void follow(PDPage page) throws IOException {
    COSDictionary resources = resourcesOf(page.getCOSObject(), new COSDictionary());
    followNames(page.getContents(), resources);
    for (COSDictionary appearance : appearancesOn(page)) {
      follow(appearance, resources);
    }
  }

  private void follow(COSDictionary object, COSDictionary inherited) throws IOException {
    undrawn.remove(object);
    COSDictionary resources = resourcesOf(object, inherited);
    if (COSName.IMAGE.equals(object.getCOSName(COSName.SUBTYPE))
        || !followed.add(new Drawing(object, resources))) {
      return;
    }
    if (object instanceof COSStream stream && !stream.containsKey(COSName.SHADING_TYPE)) {
      followNames(stream.createInputStream(), resources);
    }
    var parts = new ArrayList<COSDictionary>();
    Cos.dictionaries(object, COSName.CHAR_PROCS)
        .forEach(glyphs -> parts.addAll(Cos.members(glyphs)));
    Cos.dictionaries(object, COSName.SMASK)
        .forEach(mask -> parts.addAll(Cos.dictionaries(mask, COSName.G)));
    for (COSDictionary part : parts) {
      follow(part, resources);
    }
  }

  /** Any name counts as a use, whatever its operator. */
  private void followNames(InputStream content, COSDictionary resources) throws IOException {
    var names = new HashSet<COSName>();
    try (content) {
      var tokens = new PDFStreamParser(content.readAllBytes());
      for (Object token = tokens.parseNextToken(); token != null; token = tokens.parseNextToken()) {
        if (token instanceof COSName name) {
          names.add(name);
        }
      }
    }
    for (COSName kind : KINDS) {
      for (COSDictionary list : Cos.dictionaries(resources, kind)) {
        for (COSName name : names) {
          if (list.getDictionaryObject(name) instanceof COSDictionary named) {
            follow(named, resources);
          }
        }
      }
    }
  }
}
