package dev.fleetbridge.device.repo.symbols;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Names;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.runtime.config.Home;
import dev.fleetbridge.runtime.config.PrivateFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.treesitter.TSLanguage;
import org.treesitter.TSQuery;

/**
 * Loads grammars on first use. The binding would unpack its libraries in the system's temp folder,
 * which may be a root. They go to the node's own home instead, where it then finds them.
 */
final class Grammars {
  private static final String FOLDER_PROPERTY = "tree-sitter-lib";

  /** A library is loaded once for the whole process. */
  private static final Map<Language, Grammar> LOADED = new ConcurrentHashMap<>();

  private Grammars() {}

  /** Threads share it. */
  record Grammar(TSLanguage language, TSQuery query, List<String> captures) {}

  static Grammar of(Language language, Home home) {
    Grammar known = LOADED.get(language);
    return known != null ? known : load(language, home);
  }

  private static synchronized Grammar load(Language language, Home home) {
    Grammar known = LOADED.get(language);
    if (known != null) {
      return known;
    }
    try {
      Path folder = PrivateFiles.createFolder(home.folder().resolve("native"));
      System.setProperty(FOLDER_PROPERTY, folder.toString());
      unpack("tree-sitter", folder);
      unpack("tree-sitter-" + Names.of(language), folder);
      var source = new StringBuilder();
      for (String name : language.queries()) {
        source.append(new String(resource(name + ".scm"), UTF_8));
      }
      TSLanguage grammar = language.grammar();
      var query = new TSQuery(grammar, source.toString());
      var loaded =
          new Grammar(
              grammar,
              query,
              IntStream.range(0, query.getCaptureCount())
                  .mapToObj(query::getCaptureNameForId)
                  .toList());
      LOADED.put(language, loaded);
      return loaded;
    } catch (IOException | LinkageError failure) {
      throw new Refusal(
          ErrorCode.UNSUPPORTED,
          "The parser could not be loaded: " + failure.getMessage(),
          "Use search_code. Parsing takes x86-64 or ARM64, and a Fleetbridge home that is not mounted noexec.");
    }
  }

  private static void unpack(String library, Path folder) throws IOException {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    String name =
        "lib/"
            + System.getProperty("os.arch").replace("amd64", "x86_64")
            + (system.contains("windows")
                ? "-windows-" + library + ".dll"
                : system.contains("mac")
                    ? "-macos-" + library + ".dylib"
                    : "-linux-gnu-" + library + ".so");
    byte[] content = resource("/" + name);
    Path file = folder.resolve(name);
    if (Files.notExists(file) || !Arrays.equals(Files.readAllBytes(file), content)) {
      PrivateFiles.write(file, content);
    }
  }

  private static byte[] resource(String name) throws IOException {
    try (InputStream stream = Grammars.class.getResourceAsStream(name)) {
      if (stream == null) {
        throw new IOException("there is no " + name);
      }
      return stream.readAllBytes();
    }
  }
}
