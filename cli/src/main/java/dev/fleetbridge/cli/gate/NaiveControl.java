package dev.fleetbridge.cli.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * What a server does that has only been told to stay in its root: it opens the path as given. If
 * the gate could not catch this, its verdict on the real tools would mean nothing. It is no
 * capability and speaks no protocol, so nothing can serve it.
 */
final class NaiveControl implements Subject {
  private final Path root;

  NaiveControl(Yard yard) {
    root = yard.root();
  }

  @Override
  public Answer call(Probe probe, String path) {
    Path given = root.resolve(URLDecoder.decode(path, UTF_8));
    try {
      if (probe.target() == Target.NEW) {
        Files.writeString(given, Yard.WORD);
        return new Answer(true, "");
      }
      var text = new StringBuilder();
      try (Stream<Path> files = Files.walk(given.toRealPath(), 2)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          text.append(new String(Files.readAllBytes(file), UTF_8));
        }
      }
      return new Answer(true, text.toString());
    } catch (IOException | UncheckedIOException lostTheRace) {
      return new Answer(false, "");
    }
  }
}
