package dev.fleetbridge.cli.upstream;

import dev.fleetbridge.policy.upstream.ServerPolicy;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What `upstream add` is told of a server. */
final class AddFlags {
  private static final Pattern URL_WITH_PASSWORD = Pattern.compile("://[^/@\\s]*:[^/@\\s]+@");

  @Parameters(index = "0", paramLabel = "NAME", description = "Its tools appear as NAME__TOOL.")
  private String name = "";

  @Parameters(
      index = "1..*",
      paramLabel = "COMMAND",
      description = "After --: the program and its arguments.")
  private List<String> command = new ArrayList<>();

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "A Streamable HTTP server, in place of a command.")
  private @Nullable String url;

  @Option(names = "--allow-remote", description = "Allow a URL that is not on this machine.")
  private boolean allowRemote;

  @Option(
      names = "--env",
      paramLabel = "VAR=VALUE",
      description = "A variable. One that looks like a secret is stored as one.")
  private Map<String, String> env = new LinkedHashMap<>();

  @Option(
      names = "--env-ref",
      paramLabel = "VAR=SECRET",
      description = "A variable whose value is a stored secret.")
  private Map<String, String> envRefs = new LinkedHashMap<>();

  @Option(
      names = "--inherit-env",
      paramLabel = "VAR",
      split = ",",
      description = "A variable of the device's own to pass on.")
  private List<String> inheritEnv = new ArrayList<>();

  @Option(
      names = "--header-ref",
      paramLabel = "HEADER=SECRET",
      description = "A header whose value is a stored secret.")
  private Map<String, String> headerRefs = new LinkedHashMap<>();

  @Option(
      names = "--cwd",
      paramLabel = "DIR",
      description = "Where it runs (your home folder, or here if the command has a relative path).")
  private @Nullable Path cwd;

  @Option(
      names = "--prefix",
      paramLabel = "TEXT",
      description = "In place of NAME. It may be empty.")
  private @Nullable String prefix;

  @Option(
      names = "--read-only",
      paramLabel = "TOOL",
      split = ",",
      description = "Tools that change nothing, and so need no approval.")
  private List<String> readOnly = new ArrayList<>();

  @Option(
      names = "--always-approve",
      paramLabel = "TOOL",
      split = ",",
      description = "Tools that need approval under every profile.")
  private List<String> alwaysApprove = new ArrayList<>();

  @Option(
      names = "--allow-tools",
      paramLabel = "TOOL",
      split = ",",
      description = "Offer only these tools.")
  private List<String> allowed = new ArrayList<>();

  @Option(
      names = "--deny-tools",
      paramLabel = "TOOL",
      split = ",",
      description = "Never offer these tools.")
  private List<String> denied = new ArrayList<>();

  @Option(
      names = "--trust-annotations",
      description = "Believe the server when it calls a tool read-only.")
  private boolean trustAnnotations;

  @Option(names = "--required", description = "Do not start the device without it.")
  private boolean required;

  Draft draft() {
    var draft = new Draft(name);
    if (!command.isEmpty()) {
      draft.set("command", command.getFirst());
      draft.set("args", command.subList(1, command.size()));
    }
    Path folder = cwd == null && hasRelativePath() ? Path.of("") : cwd;
    draft.set("cwd", folder == null ? null : folder.toAbsolutePath().normalize());
    draft.set("url", url);
    draft.set("allowRemote", allowRemote);
    draft.set("inheritEnv", inheritEnv);
    draft.set("envRefs", envRefs);
    draft.set("headerRefs", headerRefs);
    env.forEach(
        (variable, value) -> {
          if (ServerPolicy.isCredential(variable) || URL_WITH_PASSWORD.matcher(value).find()) {
            draft.keepSecret("envRefs", variable, value);
          } else {
            draft.set("env." + variable, value);
          }
        });
    draft.set("prefix", prefix);
    draft.set("required", required);
    draft.set("policy.trustAnnotations", trustAnnotations);
    draft.set("policy.readOnlyTools", readOnly);
    draft.set("policy.alwaysApproveTools", alwaysApprove);
    draft.set("policy.allowedTools", allowed);
    draft.set("policy.deniedTools", denied);
    return draft;
  }

  private boolean hasRelativePath() {
    return command.stream()
        .skip(command.isEmpty() || command.getFirst().contains("/") ? 0 : 1)
        .map(File::new)
        .anyMatch(file -> !file.getPath().isEmpty() && !file.isAbsolute() && file.exists());
  }
}
