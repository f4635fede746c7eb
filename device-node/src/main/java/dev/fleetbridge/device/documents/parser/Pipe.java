package dev.fleetbridge.device.documents.parser;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.device.files.journal.Content;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Limits;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.tools.ToolResult;
import dev.fleetbridge.protocol.tools.documents.DocumentTool;
import dev.fleetbridge.protocol.tools.documents.Reading;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One end of the pipes to a parser, which carry counted blocks. A task is its JSON and then each
 * input. An answer is the name of a result's record, its JSON and its bytes; a problem has no name.
 */
final class Pipe {
  private static final int MAX_NAME_BYTES = 200;

  /**
   * What a parser may answer with. It reads hostile files, so it is not trusted to name a class.
   */
  private static final List<Class<?>> RESULTS =
      Stream.concat(
              Stream.of(Reading.class.getPermittedSubclasses()),
              Stream.of(DocumentTool.Changing.class.getPermittedSubclasses())
                  .flatMap(tool -> Stream.of(tool.getDeclaredClasses())))
          .toList();

  private final DataInputStream in;
  private final DataOutputStream out;

  Pipe(InputStream in, OutputStream out) {
    this.in = new DataInputStream(in);
    this.out = new DataOutputStream(out);
  }

  void send(Task task, List<Content> inputs) throws IOException {
    write(Json.bytes(task));
    WritableByteChannel channel = Channels.newChannel(out);
    for (int i = 0; i < inputs.size(); i++) {
      Content input = inputs.get(i);
      out.writeInt((int) input.size());
      var sent = new AtomicLong();
      input.writeTo(bytes -> sent.addAndGet(channel.write(bytes)));
      if (sent.get() != input.size()) {
        throw new Refusal(
            ErrorCode.CONFLICT, task.inputs().get(i) + " shrank while it was read.", "Try again.");
      }
    }
    out.flush();
  }

  Task receiveTask() throws IOException {
    return Json.MAPPER.readValue(receiveInput(), Task.class);
  }

  byte[] receiveInput() throws IOException {
    return read(Integer.MAX_VALUE);
  }

  void send(Answer answer) throws IOException {
    send(answer.result().getClass().getName(), answer.result(), answer.bytes());
  }

  void send(Problem problem) throws IOException {
    send("", problem, new byte[0]);
  }

  /**
   * A whole reply, after which the pipe is ready for the next task. It throws if it is a problem.
   */
  Supplier<Answer> receiveAnswer(int maxBytes) throws IOException {
    String name = new String(read(MAX_NAME_BYTES), UTF_8);
    byte[] json = read(Limits.MESSAGE_BYTES);
    byte[] bytes = read(Math.max(maxBytes, Limits.MESSAGE_BYTES));
    for (Class<?> type : RESULTS) {
      if (type.getName().equals(name)) {
        var answer = new Answer((ToolResult) Json.MAPPER.readValue(json, type), bytes);
        return () -> answer;
      }
    }
    JsonNode told = Json.parse(json);
    return () -> {
      throw new Refusal(Problem.of(told));
    };
  }

  private void send(String name, Object value, byte[] bytes) throws IOException {
    byte[] json = Json.bytes(value);
    write(name.getBytes(UTF_8));
    write(json);
    write(bytes);
    out.flush();
  }

  private void write(byte[] block) throws IOException {
    out.writeInt(block.length);
    out.write(block);
  }

  private byte[] read(int maxBytes) throws IOException {
    int length = in.readInt();
    if (length < 0 || length > maxBytes) {
      throw new ProtocolException("A block of " + length + " bytes");
    }
    byte[] block = new byte[length];
    in.readFully(block);
    return block;
  }
}
