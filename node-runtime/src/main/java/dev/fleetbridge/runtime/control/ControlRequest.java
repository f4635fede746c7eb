package dev.fleetbridge.runtime.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.Refusal;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * What opens a control connection. It is plain counted strings, so that a short-lived command loads
 * no HTTP or JSON library.
 */
public record ControlRequest(
    Kind kind, String credential, boolean json, String name, Map<String, String> arguments) {
  private static final int MAX_ARGUMENTS = 64;
  private static final int MAX_WORD_BYTES = 1024;

  /** What the connection is for. */
  public enum Kind {
    /** One of the owner's commands, answered by a {@link ControlAnswer}. */
    OWNER,
    /** One tool call, answered by a {@link ControlAnswer}. */
    CALL,
    /** MCP messages in both directions, one a line. */
    MCP
  }

  public void write(OutputStream socket) throws IOException {
    var out = new DataOutputStream(new BufferedOutputStream(socket));
    out.writeByte(kind.name().charAt(0));
    writeText(out, credential);
    out.writeBoolean(json);
    writeText(out, name);
    out.writeInt(arguments.size());
    for (var argument : arguments.entrySet()) {
      writeText(out, argument.getKey());
      writeText(out, argument.getValue());
    }
    out.flush();
  }

  /** Reads a request. The gate sees the credential first, so a stranger cannot send bulk. */
  public static ControlRequest read(InputStream socket, Consumer<ControlRequest> gate)
      throws IOException {
    var in = new DataInputStream(socket);
    Kind kind =
        switch (in.readByte()) {
          case 'O' -> Kind.OWNER;
          case 'C' -> Kind.CALL;
          case 'M' -> Kind.MCP;
          default -> throw new ProtocolException("not a control request");
        };
    String credential = readText(in, MAX_WORD_BYTES);
    boolean json = in.readBoolean();
    gate.accept(new ControlRequest(kind, credential, json, "", Map.of()));
    String name = readText(in, MAX_WORD_BYTES);
    var arguments = new LinkedHashMap<String, String>();
    int bytesLeft = Limits.MESSAGE_BYTES;
    for (int left = bounded(in.readInt(), MAX_ARGUMENTS); left > 0; left--) {
      String key = readText(in, MAX_WORD_BYTES);
      String value = readText(in, bytesLeft);
      bytesLeft -= value.length();
      arguments.put(key, value);
    }
    return new ControlRequest(kind, credential, json, name, arguments);
  }

  /** The arguments as JSON strings, which binding reads as whatever type each should have. */
  public ObjectNode argumentsAsJson() {
    ObjectNode object = Json.object();
    arguments.forEach(object::put);
    return object;
  }

  private static void writeText(DataOutputStream out, String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static String readText(DataInputStream in, int maxBytes) throws IOException {
    byte[] bytes = new byte[bounded(in.readInt(), maxBytes)];
    in.readFully(bytes);
    return new String(bytes, UTF_8);
  }

  private static int bounded(int count, int max) {
    if (count < 0 || count > max) {
      throw new Refusal(
          ErrorCode.TOO_LARGE,
          "The command has too many arguments, or one is too long.",
          "Send less at a time.");
    }
    return count;
  }

  @Override
  public String toString() {
    return kind + " " + name;
  }
}
