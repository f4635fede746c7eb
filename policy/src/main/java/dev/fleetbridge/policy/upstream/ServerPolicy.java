package dev.fleetbridge.policy.upstream;

import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.shape.Default;
import dev.fleetbridge.protocol.shape.Key;
import dev.fleetbridge.protocol.shape.Range;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One entry of {@code mcpServers}. docs/upstreams.md explains each key. */
@Key
public record ServerPolicy(
    @Nullable String transport,
    @Nullable String command,
    @Default("[]") List<String> args,
    @Nullable String cwd,
    @Default("{}") Map<String, String> env,
    @Default("[]") List<String> inheritEnv,
    @Default("{}") Map<String, String> envRefs,
    @Default("true") boolean sandbox,
    @Nullable String url,
    @Default("false") boolean allowRemote,
    @Default("{}") Map<String, String> headers,
    @Default("{}") Map<String, String> headerRefs,
    @Nullable String prefix,
    @Default("true") boolean enabled,
    @Default("false") boolean required,
    @Default("computer:execute") Scope scope,
    @Nullable List<String> roots,
    @Default("8") @Range(min = 1, max = 128) int maxConcurrency,
    @Default("8") @Range(min = 1, max = 128) int maxProcesses,
    @Default("60000") @Range(min = 100, max = 600_000) int startupTimeoutMs,
    @Default("600000") @Range(min = 100, max = 86_400_000) int callTimeoutMs,
    @Default("600000") @Range(min = 100) int idleTimeoutMs,
    @Default("5000") @Range(min = 0, max = 60_000) int healthCacheMs,
    @Default("1000") @Range(min = 100, max = 60_000) int failureCooldownMs,
    @Default("{}") ToolRules policy) {
  public static final int MAX_SERVERS = 64;

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,39}");
  private static final Pattern URL =
      Pattern.compile("(?i)(https?)://([a-z0-9._-]+|\\[[0-9a-f:.]+])(:\\d{1,5})?([/?][!-~]*)?");
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[::1]");
  private static final Pattern CREDENTIAL =
      Pattern.compile("(?i).*(auth|cookie|token|secret|password|key).*");

  public ServerPolicy {
    require((command == null) != (url == null), "Give either command or url.");
    require(
        transport == null
            || (url == null ? List.of("stdio") : List.of("streamable-http", "http"))
                .contains(transport),
        "transport is stdio with a command, and streamable-http with a url.");
    require(
        prefix == null || prefix.isEmpty() || NAME.matcher(prefix).matches(),
        "prefix is up to 40 letters, digits, _ and -, or \"\".");
    if (url == null) {
      require(headers.isEmpty() && headerRefs.isEmpty(), "headers and headerRefs need a url.");
    } else {
      require(
          args.isEmpty()
              && env.isEmpty()
              && envRefs.isEmpty()
              && inheritEnv.isEmpty()
              && cwd == null,
          "args, cwd, env, envRefs and inheritEnv need a command.");
      Matcher parts = URL.matcher(url);
      require(parts.matches(), "url must be http:// or https://, with no user or password in it.");
      require(
          allowRemote || LOOPBACK.matcher(parts.group(2)).matches(),
          "The url is not on this machine, which needs allowRemote: true (--allow-remote).");
    }
    for (String header : headers.keySet()) {
      require(
          !isCredential(header),
          "The header "
              + Names.quote(header)
              + " holds a secret. Store it with `fleetbridge secret set`, and name it in headerRefs.");
    }
  }

  /** Whether a header or variable of this name is likely to hold a secret. */
  public static boolean isCredential(String name) {
    return CREDENTIAL.matcher(name).matches();
  }

  public static void checkNames(Map<String, ServerPolicy> servers) {
    require(servers.size() <= MAX_SERVERS, "mcpServers holds at most " + MAX_SERVERS + " servers.");
    for (String name : servers.keySet()) {
      require(
          NAME.matcher(name).matches(),
          "The server's name " + Names.quote(name) + " must be up to 40 letters, digits, _ and -.");
    }
  }

  private static void require(boolean holds, String rule) {
    if (!holds) {
      throw new IllegalArgumentException(rule);
    }
  }
}
