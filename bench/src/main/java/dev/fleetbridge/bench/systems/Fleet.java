package dev.fleetbridge.bench.systems;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.bench.client.Caller;
import dev.fleetbridge.bench.client.Endpoint;
import dev.fleetbridge.bench.client.Era;
import dev.fleetbridge.bench.client.Reply;
import dev.fleetbridge.bench.client.RestClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Fleetbridge with its default config, run through the built launcher. */
public final class Fleet {
  public static final String GATEWAY = "gateway";
  public static final String LOCAL = "local";
  public static final String REMOTE = "remote";

  private final Lab lab;
  private final int port = Lab.nextPort();
  private final int devicePort = Lab.nextPort();

  public Fleet(Lab lab) {
    this.lab = lab;
  }

  public Path home(String machine) throws IOException {
    return lab.folder(machine + "/fleetbridge");
  }

  /** Writes the device.yaml that {@link #REMOTE} will start with. */
  public void configureRemote(String yaml) throws IOException {
    Files.writeString(home(REMOTE).resolve("device.yaml"), yaml);
  }

  /** Starts the gateway, and returns as soon as it says that calls can be routed. */
  public Program up(Map<String, String> variables, Object... flags) throws Exception {
    List<?> words = join(List.of("up", "--port", port, "--device-port", devicePort), flags);
    Program gateway = lab.serve(launch(GATEWAY, variables, words));
    gateway.await("the gateway", this::isHealthy);
    return gateway;
  }

  private boolean isHealthy() throws IOException {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      String request = "GET /healthz HTTP/1.1\r\nHost: 127.0.0.1:" + port + "\r\n\r\n";
      socket.setSoTimeout(60_000);
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new String(socket.getInputStream().readNBytes(12), UTF_8).equals("HTTP/1.1 200");
    } catch (SocketException notYet) {
      // Refused, or reset by the socket with which a starting gateway tries its port.

      return false;
    }
  }

  /** Enrols the device {@link #REMOTE}, a process of its own with a home of its own. */
  public Program enrol(Map<String, String> variables, Object... flags) throws Exception {
    return enrolAs(REMOTE, variables, flags);
  }

  public Program enrolAs(String name, Map<String, String> variables, Object... flags)
      throws Exception {
    String invite = run(List.of("invite", name)).text().strip();
    Program device = lab.serve(launch(name, variables, join(List.of("join", invite), flags)));
    device.await("the device", () -> Files.readString(device.log()).contains("Connected to"));
    return device;
  }

  public String token(String name, Object... flags) throws IOException, InterruptedException {
    return run(join(List.of("token", "create", name), flags)).text().strip();
  }

  /** A caller with a new token. */
  public Endpoint connect(String name) throws IOException, InterruptedException {
    return connect(token(name), "");
  }

  public Endpoint connect(String token, String query) throws IOException {
    return connect(token, query, Era.LEGACY);
  }

  public Endpoint connect(String token, String query, Era era) throws IOException {
    return Endpoint.open(port, "/mcp" + query, token, era);
  }

  public RestClient rest(String key) throws IOException {
    return new RestClient(port, key);
  }

  public String signInLink() throws IOException, InterruptedException {
    return run(List.of("dashboard")).text().strip();
  }

  /** A caller that has signed in by OAuth, and may read files. */
  public Endpoint signIn() throws IOException, InterruptedException {
    return connect(OAuthSignIn.accessToken(URI.create(signInLink())), "");
  }

  /** A command on the gateway's machine. */
  public ProcessBuilder command(Map<String, String> variables, List<?> words) throws IOException {
    return launch(GATEWAY, variables, words);
  }

  public Lab.Output run(List<?> words) throws IOException, InterruptedException {
    return lab.run(command(Map.of(), words));
  }

  /** Calls through `fleetbridge call`, timed from the start of the process to its end. */
  public Caller commandLine(Map<String, String> variables) {
    return call -> {
      List<?> words = join(List.of("call", call.tool()), call.pairs().toArray());
      Lab.Output output = lab.run(command(variables, words));
      call.check().verify(output.text());
      return new Reply(output.text(), false, output.nanos());
    };
  }

  /** What a command prints on the machine of {@link #REMOTE}. */
  String onRemote(Object... words) throws IOException, InterruptedException {
    return lab.run(launch(REMOTE, Map.of(), List.of(words))).text().strip();
  }

  private ProcessBuilder launch(String machine, Map<String, String> variables, List<?> words)
      throws IOException {
    Path launcher = lab.checkout().resolve("cli/target/distribution/bin/fleetbridge");
    var all = new HashMap<>(variables);
    all.put("FLEETBRIDGE_HOME", home(machine).toString());
    // The caller's JVM flags come last, so that a profiler can be attached to any row.
    all.merge(
        "FLEETBRIDGE_JAVA_OPTS",
        System.getenv().getOrDefault("BENCH_" + machine.toUpperCase(Locale.ROOT) + "_OPTS", ""),
        (ours, callers) -> ours + " " + callers);
    return lab.command(all, join(List.of(launcher), words.toArray()));
  }

  private static List<?> join(List<?> first, Object... rest) {
    return Stream.concat(first.stream(), Stream.of(rest)).toList();
  }
}
