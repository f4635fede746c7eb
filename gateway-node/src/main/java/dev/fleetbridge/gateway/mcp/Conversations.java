package dev.fleetbridge.gateway.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.gateway.store.Secrets;
import dev.fleetbridge.gateway.upstream.Relay;
import dev.fleetbridge.protocol.Sha256;
import dev.fleetbridge.protocol.link.Dialogue;
import dev.fleetbridge.protocol.mcp.Ability;
import dev.fleetbridge.protocol.mcp.LogLevels;
import dev.fleetbridge.protocol.mcp.Revisions;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The little that is remembered between a legacy client's messages: what it has asked for, and
 * which of its calls are open. No call depends on it, so a client's session outlives a restart.
 */
final class Conversations {
  static final String ABILITIES = "abilities";
  static final String LOG_LEVEL = "log_level";
  static final String ROOTS_VERSION = "roots_version";
  static final String SUBSCRIBED = "subscribed";
  static final String UNSUBSCRIBED = "unsubscribed";

  private static final int MAX_CLIENTS = 4096;
  private static final Pattern ABILITIES_IN_ID = Pattern.compile("[0-9a-f]+-(\\d{1,4})");

  /** One client: a caller, and the session id that it sends, if any. */
  record Client(String callerId, String session) {
    /** How devices tell it from other clients. */
    String key() {
      return Sha256.hex(callerId + " " + session);
    }
  }

  /**
   * What a client has said of itself.
   *
   * @param subscriptions the URIs, each with the device that it named, if any
   */
  record Wishes(
      int abilities, String logLevel, String rootsVersion, Map<String, String> subscriptions) {}

  private record Request(Client client, JsonNode id) {}

  private final Map<Request, List<Runnable>> open = new ConcurrentHashMap<>();
  private final LinkedHashMap<Client, Wishes> wishes = new LinkedHashMap<>();

  /** Makes a call cancellable, and returns what to run when it has ended. */
  Runnable opened(Client client, JsonNode id, Runnable cancel) {
    var request = new Request(client, id);
    open.merge(
        request,
        List.of(cancel),
        (earlier, later) -> Stream.concat(earlier.stream(), later.stream()).toList());
    return () ->
        open.computeIfPresent(
            request,
            (_, calls) ->
                calls.size() == 1
                    ? null
                    : calls.stream().filter(call -> !call.equals(cancel)).toList());
  }

  /** Two clients with one token and no session can use the same id. Then neither is cancelled. */
  void cancel(Client client, JsonNode id) {
    List<Runnable> calls = open.getOrDefault(new Request(client, id), List.of());
    if (calls.size() == 1) {
      calls.getFirst().run();
    }
  }

  boolean isIdle() {
    return open.isEmpty();
  }

  /** A new HTTP session's id. It carries the client's abilities to every gateway. */
  static String newSession(int abilities) {
    return Secrets.hex(16) + "-" + abilities;
  }

  synchronized Wishes wishesOf(Client client) {
    Wishes known = wishes.get(client);
    if (known != null) {
      return known;
    }
    Matcher id = ABILITIES_IN_ID.matcher(client.session());
    return new Wishes(id.matches() ? Integer.parseInt(id.group(1)) : 0, "", "", Map.of());
  }

  /** Takes in a note: an object with the parts of a client's wishes that have changed. */
  synchronized void note(Client client, JsonNode note) {
    Wishes old = wishesOf(client);
    var subscriptions = new HashMap<>(old.subscriptions());
    if (note.has(SUBSCRIBED)) {
      subscriptions.put(note.path(SUBSCRIBED).asText(), note.path(Relay.DEVICE).asText());
    } else if (note.has(UNSUBSCRIBED)) {
      subscriptions.remove(note.path(UNSUBSCRIBED).asText());
    }
    wishes.putLast(
        client,
        new Wishes(
            note.path(ABILITIES).asInt(old.abilities()),
            note.path(LOG_LEVEL).asText(old.logLevel()),
            note.path(ROOTS_VERSION).asText(old.rootsVersion()),
            Map.copyOf(subscriptions)));
    if (wishes.size() > MAX_CLIENTS) {
      wishes.pollFirstEntry();
    }
  }

  /** What a device is told of the client behind a request with this _meta. */
  Dialogue.Builder describe(Client client, JsonNode meta) {
    Dialogue.Builder dialogue = Dialogue.newBuilder().setClient(client.key());
    if (meta.has(Revisions.VERSION_KEY)) {
      String level = meta.path(Revisions.LOG_LEVEL_KEY).asText();
      return dialogue
          .setAbilities(Ability.declaredIn(meta.path(Revisions.CAPABILITIES_KEY)))
          .setLogLevel(LogLevels.ALL.contains(level) ? level : "");
    }
    Wishes said = wishesOf(client);
    return dialogue
        .setAbilities(said.abilities())
        .setLogLevel(said.logLevel())
        .setRootsVersion(said.rootsVersion());
  }
}
