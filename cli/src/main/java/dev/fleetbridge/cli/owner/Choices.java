package dev.fleetbridge.cli.owner;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The values of a comma-separated flag. An empty one is refused, and never means "all". */
final class Choices {
  private Choices() {}

  static <E extends Enum<E>> Set<E> of(Class<E> type, List<String> names, String noun) {
    var chosen = EnumSet.noneOf(type);
    words(names, noun).forEach(name -> chosen.add(Names.choose(type, name, noun)));
    return chosen;
  }

  static Set<String> words(List<String> given, String noun) {
    if (given.isEmpty() || given.stream().anyMatch(String::isBlank)) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "The list of " + noun + "s has an empty entry.",
          "Separate names with commas, or leave the flag out.");
    }
    return given.stream().map(String::strip).collect(Collectors.toCollection(TreeSet::new));
  }
}
