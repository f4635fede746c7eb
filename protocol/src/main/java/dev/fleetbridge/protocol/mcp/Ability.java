package dev.fleetbridge.protocol.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.Json;
import java.util.Optional;

/** A kind of question that a client can answer. A set of them travels as bits, in this order. */
public enum Ability {
  SAMPLING("/sampling"),
  SAMPLING_TOOLS("/sampling/tools"),
  SAMPLING_CONTEXT("/sampling/context"),
  FORMS("/elicitation/form"),
  LINKS("/elicitation/url"),
  ROOTS("/roots");

  public static final int ALL = (1 << values().length) - 1;

  private final String capability;

  Ability(String capability) {
    this.capability = capability;
  }

  public boolean isIn(int abilities) {
    return (abilities & bit()) != 0;
  }

  /** What a client's capabilities declare. Elicitation with no mode means forms. */
  public static int declaredIn(JsonNode capabilities) {
    JsonNode elicitation = capabilities.path("elicitation");
    int abilities = elicitation.isObject() && !elicitation.has("url") ? FORMS.bit() : 0;
    for (Ability ability : values()) {
      abilities |= capabilities.at(ability.capability).isObject() ? ability.bit() : 0;
    }
    return abilities;
  }

  public static ObjectNode capabilitiesOf(int abilities) {
    ObjectNode capabilities = Json.object();
    for (Ability ability : values()) {
      if (ability.isIn(abilities)) {
        capabilities.withObject(ability.capability);
      }
    }
    return capabilities;
  }

  /** What a server's request needs. Empty for a method that no client is asked. */
  public static Optional<Ability> neededFor(JsonNode question) {
    JsonNode params = question.path("params");
    return switch (question.path("method").asText()) {
      case "sampling/createMessage" -> Optional.of(params.has("tools") ? SAMPLING_TOOLS : SAMPLING);
      case "elicitation/create" ->
          Optional.of(params.path("mode").asText().equals("url") ? LINKS : FORMS);
      case "roots/list" -> Optional.of(ROOTS);
      default -> Optional.empty();
    };
  }

  public static boolean canAnswer(int abilities, JsonNode question) {
    return neededFor(question).filter(needed -> needed.isIn(abilities)).isPresent();
  }

  @SuppressWarnings("EnumOrdinal")
  private int bit() {
    return 1 << ordinal();
  }
}
