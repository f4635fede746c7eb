package dev.fleetbridge.device.browser.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.security.MessageDigest;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.java_websocket.WebSocket;
import org.java_websocket.drafts.Draft;
import org.java_websocket.drafts.Draft_6455;
import org.java_websocket.exceptions.InvalidDataException;
import org.java_websocket.exceptions.WebsocketNotConnectedException;
import org.java_websocket.framing.CloseFrame;
import org.java_websocket.handshake.ClientHandshake;
import org.java_websocket.handshake.ServerHandshakeBuilder;
import org.java_websocket.server.WebSocketServer;
import org.jspecify.annotations.Nullable;

/**
 * Listens on loopback for one extension. A web page fails the Origin check, and a program the
 * proof.
 */
public final class ExtensionServer extends WebSocketServer {
  private static final int MAX_MESSAGE_BYTES = 32 * 1024 * 1024;
  private static final int MAX_UNPAIRED = 16;
  private static final int PAIRING_SECONDS = 10;
  private static final int STOP_MILLIS = 1000;
  private static final int RECHECK_MILLIS = 10;

  /** The proof that a connection has yet to show. */
  private record Challenged(String expected) {}

  private final Pairing pairing;
  private final CompletableFuture<Boolean> started = new CompletableFuture<>();
  private final AtomicReference<@Nullable Extension> connected = new AtomicReference<>();

  private ExtensionServer(Pairing pairing) {
    super(
        new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), pairing.port()),
        1,
        List.of(new Draft_6455(List.of(), MAX_MESSAGE_BYTES)));
    this.pairing = pairing;
  }

  public static ExtensionServer listen(Pairing pairing) {
    var server = new ExtensionServer(pairing);
    // The library would log a stack trace at each try on a port that is taken.
    try (var trial = new ServerSocket()) {
      trial.bind(server.getAddress());
    } catch (IOException taken) {
      throw portInUse(pairing);
    }
    server.setDaemon(true);
    server.setReuseAddr(true);
    server.setTcpNoDelay(true);
    server.start();
    if (!server.started.join()) {
      throw portInUse(pairing);
    }
    return server;
  }

  private static Refusal portInUse(Pairing pairing) {
    return new Refusal(
        ErrorCode.PORT_IN_USE,
        "The browser extension's port, " + pairing.port() + ", is in use.",
        "The owner can choose another with `fleetbridge browser setup --port`.");
  }

  public Pairing pairing() {
    return pairing;
  }

  public Optional<Extension> extension() {
    return Optional.ofNullable(connected.get());
  }

  public void close() {
    try {
      stop(STOP_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    extension().ifPresent(Extension::lost);
  }

  @Override
  public ServerHandshakeBuilder onWebsocketHandshakeReceivedAsServer(
      WebSocket socket, Draft draft, ClientHandshake request) throws InvalidDataException {
    if (!request.getFieldValue("Origin").equals(Pairing.ORIGIN)
        || !request.getResourceDescriptor().equals("/extension")
        || getConnections().size() > MAX_UNPAIRED) {
      throw new InvalidDataException(CloseFrame.POLICY_VALIDATION, "Not the extension");
    }
    return super.onWebsocketHandshakeReceivedAsServer(socket, draft, request);
  }

  @Override
  public void onOpen(WebSocket socket, ClientHandshake request) {
    CompletableFuture.delayedExecutor(PAIRING_SECONDS, TimeUnit.SECONDS)
        .execute(
            () -> {
              if (!(socket.getAttachment() instanceof Extension)) {
                socket.closeConnection(CloseFrame.POLICY_VALIDATION, "Not paired in time");
              }
            });
  }

  @Override
  public void onMessage(WebSocket socket, String text) {
    JsonNode message = Json.parse(text);
    switch (socket.<@Nullable Object>getAttachment()) {
      case Extension paired -> paired.receive(message);
      case Challenged(String expected) -> admit(socket, expected, message);
      case null, default -> challenge(socket, message.path("nonce").asText());
    }
  }

  private void challenge(WebSocket socket, String theirs) {
    String ours = Pairing.randomWord();
    socket.setAttachment(new Challenged(pairing.proof("extension", theirs, ours)));
    send(
        socket,
        Json.object()
            .put("nonce", ours)
            .put("proof", pairing.proof("device", theirs, ours))
            .toString());
  }

  private void admit(WebSocket socket, String expected, JsonNode answer) {
    var paired = new Extension(text -> send(socket, text));
    if (!MessageDigest.isEqual(
        expected.getBytes(UTF_8), answer.path("proof").asText().getBytes(UTF_8))) {
      socket.close(CloseFrame.POLICY_VALIDATION, "The pairing code is wrong.");
    } else if (answer.path("protocol").asInt() != Pairing.PROTOCOL) {
      socket.close(
          CloseFrame.POLICY_VALIDATION,
          "Out of date. Run `fleetbridge browser setup`, then reload the extension.");
    } else if (connected.compareAndSet(null, paired)) {
      socket.setAttachment(paired);
      send(socket, Json.object().put("paired", true).toString());
    } else {
      socket.close(CloseFrame.POLICY_VALIDATION, "Another browser or profile is connected.");
    }
  }

  private void send(WebSocket socket, String text) {
    try {
      socket.send(text);
      keepWriting(socket);
    } catch (WebsocketNotConnectedException closed) {
      forget(socket);
    }
  }

  /**
   * The library's selector drops its interest in writing after each batch, and so can overlook a
   * message that was queued at that very moment.
   */
  private void keepWriting(WebSocket socket) {
    CompletableFuture.delayedExecutor(RECHECK_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
        .execute(
            () -> {
              if (socket.isOpen() && socket.hasBufferedData()) {
                onWriteDemand(socket);
                keepWriting(socket);
              }
            });
  }

  @Override
  public void onClose(WebSocket socket, int code, String reason, boolean remote) {
    forget(socket);
  }

  private void forget(WebSocket socket) {
    if (socket.getAttachment() instanceof Extension paired) {
      connected.compareAndSet(paired, null);
      paired.lost();
    }
  }

  @Override
  public void onError(@Nullable WebSocket socket, Exception failure) {
    if (socket == null) {
      started.complete(false);
    } else {
      socket.close(CloseFrame.PROTOCOL_ERROR);
    }
  }

  @Override
  public void onStart() {
    started.complete(true);
  }
}
