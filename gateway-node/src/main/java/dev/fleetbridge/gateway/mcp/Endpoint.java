package dev.fleetbridge.gateway.mcp;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.gateway.calls.OpenCall;
import dev.fleetbridge.gateway.sharding.Audience;
import dev.fleetbridge.gateway.upstream.Relay;
import java.util.List;
import java.util.Optional;

/** The tools that one authenticated request is served. */
public interface Endpoint {
  /** Keeps one caller's request ids and log level apart from another's. */
  String callerId();

  String instructions();

  /** The entries of {@code tools/list}, less those of upstream servers. */
  List<ObjectNode> tools();

  /** Whether results come as JSON and not as text. */
  boolean structured();

  OpenCall call(String tool, ObjectNode arguments, Audience audience);

  /** The way to the devices' upstream servers. Only an endpoint with one has lists that change. */
  default Optional<Relay> relay() {
    return Optional.empty();
  }

  /** Whether clients may ask for log notifications. */
  default boolean logs() {
    return true;
  }

  /** Hears of a method that is not served. */
  default void refused(String method) {}

  /** The prompts and resources of the gateway's own features. */
  default Offerings offerings() {
    return Offerings.NONE;
  }
}
