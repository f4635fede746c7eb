package dev.fleetbridge.bench.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.bench.measuring.Sample;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.function.Supplier;

/** A client of an MCP server on a child process's stdin and stdout. */
public final class StdioClient implements Caller {
  private final OutputStream requests;
  private final BufferedReader responses;
  private long lastId;

  public StdioClient(Process server) throws IOException {
    requests = server.getOutputStream();
    responses = server.inputReader(UTF_8);
    send(Era.INITIALIZE);
    receive();
    send(Era.INITIALIZED);
  }

  @Override
  public Reply call(Call call) throws IOException {
    String request = call.request(++lastId, Era.LEGACY);
    long start = System.nanoTime();
    send(request);
    while (true) {
      String line = receive();
      long nanos = System.nanoTime() - start;
      JsonNode message = Reply.JSON.readTree(line);
      // A message without an id is a notification.
      if (message.has("id")) {
        return Reply.of(message, lastId, nanos).checkedBy(call);
      }
    }
  }

  /** Keeps this many calls open, as that many clients would. */
  public Sample keepOpen(int count, Supplier<Call> calls, Duration time) throws IOException {
    record Sent(Call call, long nanos) {}
    var open = new HashMap<Long, Sent>();
    var recorder = new Sample.Recorder();
    do {
      while (open.isEmpty() || (open.size() < count && !recorder.hasLasted(time))) {
        Call call = calls.get();
        open.put(++lastId, new Sent(call, System.nanoTime()));
        send(call.request(lastId, Era.LEGACY));
      }
      JsonNode response = Reply.JSON.readTree(receive());
      long id = response.path("id").asLong();
      Sent sent = open.remove(id);
      if (sent != null) {
        recorder.add(
            Reply.of(response, id, System.nanoTime() - sent.nanos())
                .checkedBy(sent.call())
                .nanos());
      }
    } while (!open.isEmpty() || !recorder.hasLasted(time));
    return recorder.finish();
  }

  JsonNode exchange(String request) throws IOException {
    send(request);
    return Reply.JSON.readTree(receive());
  }

  private void send(String message) throws IOException {
    requests.write((message + "\n").getBytes(UTF_8));
    requests.flush();
  }

  private String receive() throws IOException {
    String line = responses.readLine();
    if (line == null) {
      throw new EOFException("The server closed its stdout.");
    }
    return line;
  }
}
