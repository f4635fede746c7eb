package dev.fleetbridge.device.repo.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.device.calls.Job;
import dev.fleetbridge.device.confinement.Root;
import dev.fleetbridge.device.processes.CommandRunner;
import dev.fleetbridge.device.repo.sources.Lanes;
import dev.fleetbridge.device.sandbox.Confined;
import dev.fleetbridge.device.sandbox.Grants;
import dev.fleetbridge.device.sandbox.spawn.Child;
import dev.fleetbridge.device.sandbox.spawn.Program;
import dev.fleetbridge.device.sandbox.spawn.SearchPath;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs git for reading: confined to one repository, read-only and offline, also with commands off.
 */
final class GitProcess {
  static final int MAX_BYTES = 16 << 20;

  private static final int MAX_ERROR_BYTES = 2000;
  private static final String NOTHING = "/dev/null";

  /** The settings that name a program or a file to quote, or that would make the output misread. */
  private static final List<String> SETTINGS =
      List.of(
          "core.fsmonitor=",
          "core.hooksPath=" + NOTHING,
          "core.attributesFile=" + NOTHING,
          "gpg.program=" + NOTHING,
          "gpg.x509.program=" + NOTHING,
          "gpg.ssh.program=" + NOTHING,
          "log.showSignature=false",
          "log.diffMerges=separate",
          "log.follow=false",
          "diff.submodule=short",
          "diff.relative=false",
          "diff.suppressBlankEmpty=false",
          "status.submoduleSummary=false",
          "color.ui=false",
          "core.quotePath=false");

  /**
   * No protocol is allowed, so a partial clone fetches nothing. A replacement could be any object.
   */
  private static final Map<String, String> VARIABLES =
      Map.of(
          "GIT_OPTIONAL_LOCKS",
          "0",
          "GIT_ALLOW_PROTOCOL",
          "none",
          "GIT_NO_LAZY_FETCH",
          "1",
          "GIT_NO_REPLACE_OBJECTS",
          "1",
          "GIT_TERMINAL_PROMPT",
          "0");

  private final CommandRunner runner;
  private final Repository repository;
  private final Path cwd;
  private final @Nullable Job job;
  private final int timeoutSeconds;
  private final Map<String, String> environment;
  private final List<String> start = new ArrayList<>();

  /** How git ended. If it wrote too much, it was stopped. */
  record Output(int exitCode, String text, String errors, boolean cut, boolean timedOut) {
    /** The whole output of a run that must succeed. */
    String whole() {
      if (cut) {
        throw new Refusal(
            ErrorCode.TOO_LARGE,
            "Git wrote more than " + (MAX_BYTES >> 20) + " MiB.",
            "Ask for fewer commits, or give a path.");
      }
      if (timedOut) {
        throw new Refusal(
            ErrorCode.TIMED_OUT,
            "Git did not finish in time.",
            "Ask for fewer commits, or give a path.");
      }
      if (exitCode != 0) {
        throw new Refusal(
            ErrorCode.INVALID_ARGUMENT,
            "Git failed: " + errors.strip(),
            "Check the revisions and paths, and that the repository is sound.");
      }
      return text;
    }

    /** Of output written with -z. */
    List<String> fields() {
      return Stream.of(whole().split("\0", -1)).filter(field -> !field.isEmpty()).toList();
    }
  }

  GitProcess(
      CommandRunner runner,
      Repository repository,
      Path cwd,
      @Nullable Job job,
      @Nullable Integer timeoutSeconds)
      throws IOException {
    this.runner = runner;
    this.repository = repository;
    this.cwd = cwd;
    this.job = job;
    this.timeoutSeconds = runner.policy().timeoutFor(timeoutSeconds);
    environment = new HashMap<>(runner.environment());
    environment.keySet().removeIf(name -> name.startsWith("GIT_"));
    environment.putAll(VARIABLES);
    // Or git could read the commondir file otherwise, and use a config that was not looked at.
    environment.put("GIT_COMMON_DIR", repository.common().toString());
    if (isSandboxed()) {
      environment.put("GIT_CONFIG_GLOBAL", NOTHING); // Commands can write the sandbox's own.
    }
    start.addAll(
        List.of(
            executable().toString(),
            "--no-pager",
            "--git-dir=" + repository.gitFolder(),
            "--work-tree=" + repository.top()));
    SETTINGS.forEach(this::set);
    for (String filter : filters()) {
      Stream.of(".clean=", ".smudge=", ".process=", ".required=false")
          .forEach(key -> set(filter + key));
    }
  }

  Repository repository() {
    return repository;
  }

  Path cwd() {
    return cwd;
  }

  /** If so, every hidden file of the work tree looks changed to git. */
  boolean isSandboxed() {
    return runner.policy().sandbox();
  }

  boolean hasCommit() throws IOException {
    return run("rev-parse", "--verify", "--quiet", "HEAD").exitCode() == 0;
  }

  Output run(String... args) throws IOException {
    return run(List.of(args), MAX_BYTES);
  }

  Output run(List<String> args, int maxBytes) throws IOException {
    var program =
        new Program(
            Stream.concat(start.stream(), args.stream()).toList(),
            cwd,
            environment,
            Program.Streams.BATCH);
    Confined git =
        runner
            .sandbox()
            .start(program, new Grants(false, false, false, repository.readOnlyRoots()));
    Child child = git.child();
    var stop =
        new CompletableFuture<Boolean>().completeOnTimeout(true, timeoutSeconds, TimeUnit.SECONDS);
    var _ =
        stop.thenAccept(
            now -> {
              if (now) {
                child.kill();
              }
            });
    if (job != null) {
      job.onCancel(() -> stop.completeAsync(() -> true));
    }
    CompletableFuture<String> errors = Lanes.beside(() -> startOf(child.errors()));
    byte[] bytes;
    int exitCode;
    try (InputStream output = child.output()) {
      bytes = output.readNBytes(maxBytes + 1);
      if (bytes.length > maxBytes) {
        child.kill();
      }
    } finally {
      exitCode = git.awaitEnd();
    }
    boolean cut = bytes.length > maxBytes;
    return new Output(
        cut ? 0 : exitCode,
        new String(bytes, 0, Math.min(bytes.length, maxBytes), UTF_8),
        errors.join(),
        cut,
        !stop.complete(false));
  }

  /** Starts a run that the caller joins once it has done something else. */
  CompletableFuture<Output> runBeside(List<String> args, int maxBytes) {
    return Lanes.beside(
        () -> {
          try {
            return run(args, maxBytes);
          } catch (IOException failure) {
            throw new UncheckedIOException(failure);
          }
        });
  }

  private static String startOf(InputStream stream) {
    try (stream) {
      String start = new String(stream.readNBytes(MAX_ERROR_BYTES), UTF_8);
      stream.transferTo(OutputStream.nullOutputStream());
      return start;
    } catch (IOException closedWithTheProcess) {
      return "";
    }
  }

  private void set(String setting) {
    start.addAll(List.of("-c", setting));
  }

  /** Git has no switch for all filters, so each is emptied by name. LFS's is often the system's. */
  private Set<String> filters() throws IOException {
    var names = new TreeSet<>(Set.of("filter.lfs"));
    if (repository.mayDefineFilters()) {
      for (String key : run("config", "--list", "--name-only", "-z").fields()) {
        if (key.startsWith("filter.") && key.lastIndexOf('.') > "filter".length()) {
          names.add(key.substring(0, key.lastIndexOf('.')));
        }
      }
    }
    if (names.stream().anyMatch(name -> name.contains("=") || name.contains("\uFFFD"))) {
      throw new Refusal(
          ErrorCode.UNSUPPORTED,
          "The repository's config has a filter that cannot be turned off, because of its name.",
          "Its owner can give it a plain name.");
    }
    return names;
  }

  /** Never one that a tool could have written. */
  private Path executable() {
    List<Path> writable =
        repository.roots().all().stream().filter(Root::writable).map(Root::path).toList();
    for (Path folder : SearchPath.of(environment).folders()) {
      try {
        Optional<Path> found = new SearchPath(List.of(folder)).find("git", folder);
        if (found.isPresent()
            && writable.stream().noneMatch(folder::startsWith)
            && writable.stream().noneMatch(found.get().toRealPath()::startsWith)) {
          return found.get();
        }
      } catch (IOException gone) {
        // The next folder may have one.
      }
    }
    throw new Refusal(
        ErrorCode.NOT_FOUND,
        "git is not on this device's PATH, outside its writable roots.",
        "Its owner can install it, and restart Fleetbridge.");
  }
}
