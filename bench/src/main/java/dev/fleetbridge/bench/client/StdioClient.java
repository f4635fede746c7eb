package dev.fleetbridge.bench.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;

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
    String response = receive();
    long nanos = System.nanoTime() - start;
    return Reply.of(Reply.JSON.readTree(response), lastId, nanos).checkedBy(call);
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
