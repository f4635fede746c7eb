package dev.fleetbridge.device.documents.pdf;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.pdfbox.cos.COSArray;
import org.apache.pdfbox.cos.COSBase;
import org.apache.pdfbox.cos.COSDictionary;
import org.apache.pdfbox.cos.COSName;

/** Look-ups among a PDF's raw objects, any of which may be absent or of the wrong type. */
final class Cos {
  private Cos() {}

  /** The members of an entry that is an array, or else its one value. */
  static List<COSBase> items(COSDictionary owner, COSName key) {
    return switch (owner.getDictionaryObject(key)) {
      case null -> List.of();
      case COSArray array ->
          IntStream.range(0, array.size())
              .mapToObj(array::getObject)
              .filter(Objects::nonNull)
              .toList();
      case COSBase single -> List.of(single);
    };
  }

  static List<COSDictionary> dictionaries(COSDictionary owner, COSName key) {
    return dictionariesAmong(items(owner, key).stream());
  }

  /** The dictionaries that this one holds, under any key. */
  static List<COSDictionary> members(COSDictionary owner) {
    return dictionariesAmong(owner.keySet().stream().map(owner::getDictionaryObject));
  }

  /** Objects refer to each other in circles, so only their identity tells them apart. */
  static Set<COSDictionary> newSet() {
    return Collections.newSetFromMap(new IdentityHashMap<>());
  }

  private static List<COSDictionary> dictionariesAmong(Stream<COSBase> objects) {
    return objects.filter(COSDictionary.class::isInstance).map(COSDictionary.class::cast).toList();
  }
}
