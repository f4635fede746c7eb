package dev.fleetbridge.device.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetbridge.device.disk.DiskException;
import dev.fleetbridge.device.disk.Folder;
import dev.fleetbridge.device.disk.OpenFile;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;

/** Recognises the config and hooks of a fresh `git init` or `git clone`, which run nothing. */
final class HarmlessGitFiles {
  private static final int MAX_CONFIG_BYTES = 64 * 1024;

  /** Nothing here lets a line continue, or hold a second setting. */
  private static final Pattern SECTION =
      Pattern.compile("\\[(core|user|extensions|remote|branch)( \"[\\w./@+-]+\")?]");

  private static final Pattern SETTING =
      Pattern.compile(
          "(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf"
              + "|objectformat|refstorage|name|email|url|fetch|tagopt|remote|merge)\\s*=(?!.*::)[^\\\\\\p{Cntrl}]*",
          Pattern.CASE_INSENSITIVE);

  private HarmlessGitFiles() {}

  static boolean include(Folder folder, String name) {
    try {
      return switch (name) {
        case "hooks" -> folder.path().toString().contains(".git") && holdsOnlySamples(folder);
        case "config" -> isPlainConfig(folder);
        default -> false;
      };
    } catch (DiskException notWhatGitMakes) {
      return false;
    }
  }

  static boolean isPlain(String config) {
    return config
        .lines()
        .map(String::strip)
        .allMatch(
            line ->
                line.isEmpty()
                    || SECTION.matcher(line).matches()
                    || SETTING.matcher(line).matches());
  }

  private static boolean holdsOnlySamples(Folder git) throws DiskException {
    try (Folder hooks = git.folder("hooks")) {
      return hooks.list().stream().allMatch(hook -> hook.name().endsWith(".sample"));
    }
  }

  /** A second name would let a later command change it. */
  private static boolean isPlainConfig(Folder git) throws DiskException {
    try (OpenFile config = git.file("config")) {
      ByteBuffer content = ByteBuffer.allocate(MAX_CONFIG_BYTES);
      config.fill(content, 0);
      return config.opened().links() == 1
          && content.hasRemaining()
          && isPlain(UTF_8.decode(content.flip()).toString());
    }
  }
}
