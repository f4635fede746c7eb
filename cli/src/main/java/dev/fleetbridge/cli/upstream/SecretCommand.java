package dev.fleetbridge.cli.upstream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.fleetbridge.cli.Terminal;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.StoredSecrets;
import java.io.Console;
import java.io.IOException;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(description = "Store the secrets of upstream servers, the tunnel and agentmemory.")
public final class SecretCommand {
  private static final int MAX_BYTES = 64 * 1024;

  private final StoredSecrets secrets = new StoredSecrets(Home.fromEnvironment());

  public SecretCommand() {}

  @Command(description = "Store a secret. Its value is read from stdin, or typed unseen.")
  void set(@Parameters(paramLabel = "NAME") String name) throws IOException {
    if (!name.matches("[\\w.-]{1,128}")) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "A secret's name is up to 128 letters, digits, dots, _ and -.",
          "Give only the name here, and the value on stdin.");
    }
    String value = read(name);
    if (value.isEmpty() || value.length() > MAX_BYTES || value.indexOf('\0') >= 0) {
      throw new Refusal(
          ErrorCode.INVALID_ARGUMENT,
          "A secret is 1 to " + MAX_BYTES + " characters of UTF-8 text, with no NUL.",
          "Pipe the value in, or type it when asked.");
    }
    secrets.change(all -> all.put(name, value));
    Terminal.guide("Stored " + name + ". Upstream servers that use it restart with it.");
  }

  @Command(description = "List the names of the stored secrets.")
  void list() throws IOException {
    secrets.all().keySet().forEach(Terminal::data);
  }

  @Command(description = "Delete a secret.")
  void remove(@Parameters(paramLabel = "NAME") String name) throws IOException {
    Set<String> names = secrets.all().keySet();
    if (!names.contains(name)) {
      throw new Refusal(
          ErrorCode.NOT_FOUND,
          "There is no secret " + Names.quote(name) + "." + Names.suggest(name, names),
          "`fleetbridge secret list` shows them.");
    }
    secrets.change(all -> all.remove(name));
    Terminal.guide("Deleted " + name + ".");
  }

  /** A byte order mark and the last line end come from the file or the shell, not the secret. */
  @SuppressWarnings("SystemConsoleNull") // Since JDK 25 it is null again without a terminal.
  private static String read(String name) throws IOException {
    Console console = System.console();
    if (console != null) {
      return new String(
          requireNonNullElse(console.readPassword("Value of %s: ", name), new char[0]));
    }
    return new String(System.in.readNBytes(4 * MAX_BYTES + 1), UTF_8)
        .replaceFirst("\\A\\uFEFF", "")
        .replaceFirst("\\r?\\n\\z", "");
  }
}
