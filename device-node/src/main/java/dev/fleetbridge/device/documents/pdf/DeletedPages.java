package dev.fleetbridge.device.documents.pdf;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.pdfbox.cos.COSArray;
import org.apache.pdfbox.cos.COSBase;
import org.apache.pdfbox.cos.COSDictionary;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;

/**
 * Takes all that belonged to deleted pages out of a file. Each object is emptied as well as
 * unlisted, since a bookmark, an action or an index may still lead to it.
 */
final class DeletedPages {
  private final Set<COSDictionary> gone = Cos.newSet();
  private final Set<COSDictionary> keptAnnotations = Cos.newSet();
  private final Set<COSDictionary> visited = Cos.newSet();

  private DeletedPages(List<PDPage> kept, List<PDPage> deleted) {
    kept.forEach(page -> keptAnnotations.addAll(annotationsOf(page)));
    for (PDPage page : deleted) {
      gone.add(page.getCOSObject());
      gone.addAll(annotationsOf(page));
    }
    gone.removeIf(keptAnnotations::contains);
  }

  static void erase(PDDocument document, List<PDPage> kept, List<PDPage> deleted)
      throws IOException {
    if (deleted.isEmpty()) {
      return;
    }
    SharedResources.release(kept, deleted);
    var pages = new DeletedPages(kept, deleted);
    COSDictionary catalog = document.getDocumentCatalog().getCOSObject();
    Cos.dictionaries(catalog, COSName.ACRO_FORM).forEach(pages::pruneForm);
    for (COSDictionary tags : Cos.dictionaries(catalog, COSName.STRUCT_TREE_ROOT)) {
      prune(tags, COSName.K, tag -> pages.isDeletedTag(tag, false));
    }
    pages.gone.forEach(COSDictionary::clear);
  }

  private static List<COSDictionary> annotationsOf(PDPage page) {
    return Cos.dictionaries(page.getCOSObject(), COSName.ANNOTS);
  }

  private void pruneForm(COSDictionary form) {
    prune(form, COSName.FIELDS, this::isDeletedField);
    prune(form, COSName.CO, gone::contains);
    if (visited.stream().anyMatch(gone::contains)) {
      // It is a second copy of the form and its values. Viewers do without it.
      form.removeItem(COSName.XFA);
    }
  }

  /** A field holds the value, and its widgets show it on pages. It goes with the last of them. */
  private boolean isDeletedField(COSBase item) {
    if (item instanceof COSDictionary field && visited.add(field)) {
      boolean unlisted =
          gone.contains(field.getCOSDictionary(COSName.P)) && !keptAnnotations.contains(field);
      if (prune(field, COSName.KIDS, this::isDeletedField) || unlisted) {
        gone.add(field);
      }
    }
    return gone.contains(item);
  }

  /** Tags hold titles, descriptions and copies of text. One that names no page has its parent's. */
  private boolean isDeletedTag(COSBase item, boolean parentsPageIsGone) {
    if (!(item instanceof COSDictionary tag)) {
      return parentsPageIsGone;
    }
    if (visited.add(tag)) {
      COSDictionary page = tag.getCOSDictionary(COSName.PG);
      boolean pageIsGone = page == null ? parentsPageIsGone : gone.contains(page);
      if (Cos.items(tag, COSName.K).isEmpty()
          ? pageIsGone || gone.contains(tag.getCOSDictionary(COSName.OBJ))
          : prune(tag, COSName.K, kid -> isDeletedTag(kid, pageIsGone))) {
        gone.add(tag);
      }
    }
    return gone.contains(tag);
  }

  /** Unlists the deleted items of an entry, and tells whether they were its last. */
  private static boolean prune(COSDictionary owner, COSName key, Predicate<COSBase> isDeleted) {
    List<COSBase> all = Cos.items(owner, key);
    List<COSBase> left = all.stream().filter(isDeleted.negate()).toList();
    if (left.size() == all.size()) {
      return false;
    }
    owner.setItem(key, new COSArray(left));
    return left.isEmpty();
  }
}
