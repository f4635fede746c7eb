package dev.fleetbridge.device.upstream;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.device.confinement.Root;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.upstream.catalog.Lists;
import dev.fleetbridge.device.upstream.transport.Children;
import dev.fleetbridge.device.upstream.transport.Handshake;
import dev.fleetbridge.device.upstream.transport.Troubles;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Dialogue;
import dev.fleetbridge.protocol.mcp.Ability;
import dev.fleetbridge.runtime.Failures;
import java.io.IOException;

/** Opens connections to one server, and remembers its era. Its methods block. */
final class Connector {
  private final Recipe recipe;
  private final Children children;
  private final ServerRoots roots;
  private volatile Handshake.Era era = Handshake.Era.UNKNOWN;
  private volatile boolean modern;

  Connector(Recipe recipe, Children children, Roots deviceRoots) {
    this.recipe = recipe;
    this.children = children;
    roots = new ServerRoots(recipe, deviceRoots.all().stream().map(Root::path).toList());
  }

  Recipe recipe() {
    return recipe;
  }

  boolean isModern() {
    return modern;
  }

  Seat seatOf(Dialogue dialogue) {
    return isSingle() ? Seat.SHARED : Seat.of(dialogue, modern);
  }

  /**
   * Servers list some tools only for a client that they can ask, so this one claims every ability.
   */
  Lists discover() {
    Connection connection =
        connect(new Seat("", isSingle() ? 0 : Ability.ALL), Connection.Events.NONE);
    try {
      return connection.lists();
    } finally {
      connection.close();
      if (isSingle()) {
        connection.ended().join();
      }
    }
  }

  Connection connect(Seat seat, Connection.Events events) {
    long deadline = recipe.startupDeadline();
    Handshake.Era assumed = era;
    while (true) {
      Connection connection = open(seat, events);
      try {
        switch (new Handshake(connection.peer(), seat.abilities(), deadline).shake(assumed)) {
          case Handshake.Agreed(JsonNode capabilities) -> {
            modern = connection.peer().isModern();
            era = modern ? Handshake.Era.MODERN : Handshake.Era.LEGACY;
            connection.agreed(capabilities, deadline);
            return connection;
          }
          case Handshake.StartAgain again -> {
            if (assumed != Handshake.Era.UNKNOWN) {
              throw new Refusal(
                  Troubles.unavailable(
                      recipe.name(), "was too slow to say which protocol it speaks."));
            }
            connection.close();
            connection.ended().join();
            assumed = again.era();
          }
        }
      } catch (RuntimeException failure) {
        era = Handshake.Era.UNKNOWN;
        connection.close();
        throw new Refusal(startFailure(Failures.problemOf(failure), connection.peer().lastWords()));
      }
    }
  }

  private Connection open(Seat seat, Connection.Events events) {
    try {
      return new Connection(
          recipe, seat, roots, receiver -> recipe.open(children, receiver), events);
    } catch (IOException | RuntimeException failure) {
      throw new Refusal(Failures.problemOf(failure));
    }
  }

  private boolean isSingle() {
    return recipe.policy().maxProcesses() == 1;
  }

  /** Whatever stopped a server from starting, no call has run on it. */
  private Problem startFailure(Problem problem, String lastWords) {
    return new Problem(
        ErrorCode.UPSTREAM_UNAVAILABLE,
        problem.message() + (lastWords.isEmpty() ? "" : " Its log ends: " + lastWords),
        Troubles.remedyFor(recipe.name()));
  }
}
