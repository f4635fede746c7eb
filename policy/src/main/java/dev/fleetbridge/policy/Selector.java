package dev.fleetbridge.policy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Which devices a call or a token means: {@code *}, {@code a,b} or {@code os=linux,env=prod}. */
public sealed interface Selector {
  int MAX_TERMS = 10_000;

  record Everything() implements Selector {}

  record Named(Set<String> names) implements Selector {}

  /** A device must have every key, with any of the values given for it. */
  record Labelled(Map<String, Set<String>> wanted) implements Selector {}

  default boolean matches(String device, Map<String, String> labels) {
    return switch (this) {
      case Everything() -> true;
      case Named(var names) -> names.contains(device);
      case Labelled(var wanted) ->
          wanted.entrySet().stream()
              .allMatch(
                  label -> label.getValue().contains(labels.getOrDefault(label.getKey(), "")));
    };
  }

  /** Reads a call's {@code device} argument. Empty if it is absent or one plain name. */
  static Optional<Selector> ofSeveral(JsonNode device) {
    if (device.isMissingNode() || device.isNull()) {
      return Optional.empty();
    }
    if (device.isTextual()) {
      String text = device.textValue();
      if (text.startsWith("[")) {
        return ofSeveral(Json.parse(text));
      }
      boolean plain = text.indexOf(',') < 0 && text.indexOf('=') < 0 && text.indexOf('*') < 0;
      return plain ? Optional.empty() : Optional.of(of(List.of(text)));
    }
    if (!device.isArray() || !device.valueStream().allMatch(JsonNode::isTextual)) {
      throw invalid("'device' must be a string or a list of strings.");
    }
    return Optional.of(of(device.valueStream().map(JsonNode::textValue).toList()));
  }

  /** Each part may hold several terms, separated by commas. */
  static Selector of(Collection<String> parts) {
    List<String> terms =
        parts.stream()
            .flatMap(part -> Stream.of(part.split(",", MAX_TERMS + 1)))
            .map(String::strip)
            .limit(MAX_TERMS + 1L)
            .toList();
    if (terms.isEmpty() || terms.size() > MAX_TERMS) {
      throw invalid("A selector has 1 to " + MAX_TERMS + " terms.");
    }
    if (terms.equals(List.of("*"))) {
      return new Everything();
    }
    var names = new LinkedHashSet<String>();
    var wanted = new HashMap<String, Set<String>>();
    for (String term : terms) {
      List<String> sides = Stream.of(term.split("=", 3)).map(String::strip).toList();
      if (sides.size() > 2 || !sides.stream().allMatch(Names::isPlain)) {
        throw invalid(Names.quote(term) + " is neither a device's name nor a key=value label.");
      }
      (sides.size() == 1 ? names : wanted.computeIfAbsent(sides.getFirst(), _ -> new HashSet<>()))
          .add(sides.getLast());
    }
    if (!names.isEmpty() && !wanted.isEmpty()) {
      throw invalid("A selector cannot mix names and labels.");
    }
    return wanted.isEmpty() ? new Named(names) : new Labelled(wanted);
  }

  private static Refusal invalid(String why) {
    return new Refusal(
        ErrorCode.INVALID_ARGUMENT,
        why,
        "Give one name, a list of names, *, or labels such as os=linux,env=prod.");
  }
}
