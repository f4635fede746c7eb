package dev.fleetbridge.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.gateway.owner.OwnerDesk;
import dev.fleetbridge.gateway.owner.OwnerRequest;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.NodeLock;
import dev.fleetbridge.runtime.control.ControlAddress;
import dev.fleetbridge.runtime.control.ControlAnswer;
import dev.fleetbridge.runtime.control.ControlRequest;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Reaches the gateway that runs from this machine's home. It starts no actor system. */
public final class GatewayClient {
  public static final String TOKEN_VARIABLE = "FLEETBRIDGE_TOKEN";
  private static final int OWNER_LIMIT_MILLIS = 30_000;

  /** Above the longest reply deadline that a gateway can be given. */
  private static final int CALL_LIMIT_MILLIS = 610_000;

  private GatewayClient() {}

  /** Carries out one of the owner's commands, on the store itself if no gateway runs. */
  public static ControlAnswer asOwner(String command, Map<String, String> arguments, boolean json)
      throws IOException, GeneralSecurityException {
    Home home = Home.fromEnvironment();
    Optional<ControlAddress> running = settled(home);
    var request =
        new ControlRequest(
            ControlRequest.Kind.OWNER,
            running.isPresent() ? running.get().ownerSecret() : "",
            json,
            command,
            arguments);
    if (running.isPresent()) {
      return exchange(running.get(), request, OWNER_LIMIT_MILLIS);
    }
    if (!home.hasGateway()) {
      throw new Refusal(
          ErrorCode.GATEWAY_UNREACHABLE,
          "No gateway has run from " + home.folder() + ".",
          "Start one with `fleetbridge up`, or set " + Home.VARIABLE + " to its folder.");
    }
    return OwnerDesk.answerWhileStopped(home, request);
  }

  public static ControlAnswer asOwner(OwnerRequest request, boolean json)
      throws IOException, GeneralSecurityException {
    var arguments = new LinkedHashMap<String, String>();
    for (var field : Json.tree(request).properties()) {
      arguments.put(
          field.getKey(),
          field.getValue().isTextual()
              ? field.getValue().textValue()
              : field.getValue().toString());
    }
    return asOwner(request.getClass().getSimpleName(), arguments, json);
  }

  /** What {@code status --json} prints. */
  public static JsonNode status() throws IOException, GeneralSecurityException {
    return Json.parse(asOwner(new OwnerRequest.ShowStatus(), true).data());
  }

  public static ControlAnswer call(String tool, Map<String, String> arguments, boolean json)
      throws IOException {
    ControlAddress gateway = running();
    return exchange(
        gateway,
        new ControlRequest(ControlRequest.Kind.CALL, tokenFor(gateway), json, tool, arguments),
        CALL_LIMIT_MILLIS);
  }

  /** The structured result of a call, or its refusal. */
  public static JsonNode result(String tool, Map<String, String> arguments) throws IOException {
    ControlAnswer answer = call(tool, arguments, true);
    JsonNode json = Json.parse(answer.data());
    if (answer.ok()) {
      return json;
    }
    throw new Refusal(Problem.of(json.path("error")));
  }

  /** Opens a connection that carries MCP messages. The answer says whether it was accepted. */
  public static Socket openMcp(String toolsets, boolean structured) throws IOException {
    ControlAddress gateway = running();
    return open(
        gateway,
        new ControlRequest(
            ControlRequest.Kind.MCP, tokenFor(gateway), structured, toolsets, Map.of()));
  }

  /** Waits out a start, a move to PostgreSQL or a restore, beside which a change could be lost. */
  private static Optional<ControlAddress> settled(Home home) throws IOException {
    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(OWNER_LIMIT_MILLIS);
    Optional<ControlAddress> running = ControlAddress.find(home);
    while (running.isEmpty() && NodeLock.isHeld(home, "gateway") && System.nanoTime() - end < 0) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
      running = ControlAddress.find(home);
    }
    return running;
  }

  private static ControlAddress running() throws IOException {
    Home home = Home.fromEnvironment();
    Optional<ControlAddress> gateway = ControlAddress.find(home);
    if (gateway.isEmpty()) {
      throw new Refusal(
          ErrorCode.GATEWAY_UNREACHABLE,
          "No gateway is running from " + home.folder() + ", so nothing ran.",
          "Start it with `fleetbridge up`. To serve one folder with no gateway, use `fleetbridge stdio --root DIR`.");
    }
    return gateway.get();
  }

  private static String tokenFor(ControlAddress gateway) {
    String token = System.getenv(TOKEN_VARIABLE);
    // An empty token is a failed substitution, and must not fall back to wider powers.
    return token == null ? gateway.builtInToken() : token.strip();
  }

  private static ControlAnswer exchange(
      ControlAddress gateway, ControlRequest request, int limitMillis) throws IOException {
    try (Socket socket = open(gateway, request)) {
      socket.setSoTimeout(limitMillis);
      try {
        return ControlAnswer.read(new BufferedInputStream(socket.getInputStream()));
      } catch (IOException lost) {
        throw new Refusal(lostGateway());
      }
    }
  }

  public static Problem lostGateway() {
    return new Problem(
        ErrorCode.OUTCOME_UNKNOWN,
        "The gateway stopped before it answered. The call may have run.",
        "Check whether it took effect before you repeat it.");
  }

  private static Socket open(ControlAddress gateway, ControlRequest request) throws IOException {
    var socket = new Socket(Proxy.NO_PROXY);
    try {
      socket.setTcpNoDelay(true);
      socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), gateway.port()));
      request.write(socket.getOutputStream());
      return socket;
    } catch (IOException e) {
      socket.close();
      throw new Refusal(
          ErrorCode.GATEWAY_UNREACHABLE,
          "The gateway is not answering (" + e.getMessage() + "), so nothing ran.",
          "If it is starting or stopping, try again in a moment.");
    }
  }
}
