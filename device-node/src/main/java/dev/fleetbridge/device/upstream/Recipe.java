package dev.fleetbridge.device.upstream;

import static java.util.Objects.requireNonNull;

import dev.fleetbridge.device.sandbox.spawn.Program;
import dev.fleetbridge.device.sandbox.spawn.SearchPath;
import dev.fleetbridge.device.upstream.transport.Children;
import dev.fleetbridge.device.upstream.transport.HttpTransport;
import dev.fleetbridge.device.upstream.transport.Redactor;
import dev.fleetbridge.device.upstream.transport.StdioTransport;
import dev.fleetbridge.device.upstream.transport.Transport;
import dev.fleetbridge.policy.DevicePolicy;
import dev.fleetbridge.policy.upstream.ServerPolicy;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.StoredSecrets;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * All that it takes to reach one server. A server is restarted only if its recipe changes.
 *
 * @param secrets the values of those that it refers to and that exist, by name
 */
record Recipe(String name, ServerPolicy policy, Map<String, String> secrets) {
  /** What programs need in order to run at all, on each platform. */
  private static final List<String> BASIC_VARIABLES =
      List.of(
          "PATH",
          "HOME",
          "USER",
          "LOGNAME",
          "SHELL",
          "LANG",
          "LC_ALL",
          "TZ",
          "TMPDIR",
          "APPDATA",
          "LOCALAPPDATA",
          "PATHEXT",
          "PROGRAMFILES",
          "SYSTEMDRIVE",
          "SYSTEMROOT",
          "TEMP",
          "TMP",
          "USERNAME",
          "USERPROFILE");

  /** The servers that are enabled. A secret that is not stored may be in the node's environment. */
  static List<Recipe> allOf(DevicePolicy device, Home home) throws IOException {
    Map<String, String> stored =
        device.mcpServers().isEmpty() ? Map.of() : new StoredSecrets(home).all();
    var recipes = new ArrayList<Recipe>();
    device
        .mcpServers()
        .forEach(
            (name, policy) -> {
              var secrets = new HashMap<String, String>();
              Stream.concat(
                      policy.envRefs().values().stream(), policy.headerRefs().values().stream())
                  .forEach(
                      secret ->
                          Optional.ofNullable(stored.getOrDefault(secret, System.getenv(secret)))
                              .ifPresent(value -> secrets.put(secret, value)));
              if (policy.enabled()) {
                recipes.add(new Recipe(name, policy, secrets));
              }
            });
    return recipes;
  }

  /** Starts the process, if there is one. It may block. */
  Transport open(Children children, Transport.Receiver receiver) {
    if (policy.url() != null) {
      return new HttpTransport(
          name,
          URI.create(policy.url()),
          resolved(policy.headers(), policy.headerRefs()),
          receiver);
    }
    return StdioTransport.over(children.start(program(), policy.sandbox()), name, receiver);
  }

  /** The nanoTime by which a start or a listing that begins now must end. */
  long startupDeadline() {
    return System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(policy.startupTimeoutMs());
  }

  /** Covers its secrets, and the credentials that it inherits or is given in the open. */
  Redactor redactor() {
    var variables = new HashMap<>(System.getenv());
    variables.keySet().retainAll(policy.inheritEnv());
    variables.putAll(policy.env());
    variables.keySet().removeIf(variable -> !ServerPolicy.isCredential(variable));
    return new Redactor(Stream.concat(secrets.values().stream(), variables.values().stream()));
  }

  /** Not a root, by default: launchers such as npx run what they find in the current folder. */
  Path folder() {
    return policy.cwd() == null ? Home.ofUser() : pathOf(policy.cwd(), Home.ofUser());
  }

  /** The files and folders that its command line names. */
  Stream<Path> namedPaths() {
    return Stream.concat(Stream.ofNullable(policy.command()), policy.args().stream())
        .filter(word -> !word.isEmpty())
        .flatMap(word -> realPath(word).stream());
  }

  Optional<Path> realPath(String word) {
    try {
      return Optional.of(pathOf(word, folder()).toRealPath());
    } catch (IOException | InvalidPathException noPath) {
      return Optional.empty();
    }
  }

  /** A record would print its secrets. */
  @Override
  public String toString() {
    return name;
  }

  private Program program() {
    var environment = new HashMap<String, String>();
    Stream.concat(BASIC_VARIABLES.stream(), policy.inheritEnv().stream())
        .forEach(
            variable ->
                Optional.ofNullable(System.getenv(variable))
                    .ifPresent(value -> environment.put(variable, value)));
    environment.putAll(resolved(policy.env(), policy.envRefs()));
    String command = requireNonNull(policy.command());
    if (!Files.isDirectory(folder())) {
      throw misconfigured("its cwd " + folder() + " is no folder", "Correct cwd in device.yaml.");
    }
    Path executable =
        SearchPath.of(environment)
            .find(
                command.startsWith("~/") ? pathOf(command, folder()).toString() : command, folder())
            .orElseThrow(
                () ->
                    misconfigured(
                        "the program " + Names.quote(command) + " was not found",
                        "Install it on the device, or give its full path as command in device.yaml."));
    return new Program(
        Stream.concat(Stream.of(executable.toString()), policy.args().stream()).toList(),
        folder(),
        environment,
        Program.Streams.SCRIPT);
  }

  private Map<String, String> resolved(Map<String, String> plain, Map<String, String> references) {
    var all = new HashMap<>(plain);
    references.forEach(
        (key, secret) ->
            all.put(
                key,
                Optional.ofNullable(secrets.get(secret))
                    .orElseThrow(
                        () ->
                            misconfigured(
                                "there is no secret " + Names.quote(secret),
                                "Store it on the device with `fleetbridge secret set "
                                    + secret
                                    + "`."))));
    return all;
  }

  private Refusal misconfigured(String why, String remedy) {
    return new Refusal(
        ErrorCode.UPSTREAM_UNAVAILABLE,
        "The upstream server " + name + " cannot start: " + why + ".",
        remedy);
  }

  private static Path pathOf(String text, Path from) {
    return from.resolve(Home.expand(text));
  }
}
