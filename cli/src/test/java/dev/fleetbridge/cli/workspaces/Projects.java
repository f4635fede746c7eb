package dev.fleetbridge.cli.workspaces;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.cli.fixtures.Machine;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Small git repositories to work in. */
final class Projects {
  private Projects() {}

  /** A Python project whose one test fails. */
  static Path shop(Path folder, String origin) throws Exception {
    Machine.write(folder.resolve("cart.py"), "def total(prices):\n    return sum(prices) + 1\n");
    Machine.write(
        folder.resolve("test_cart.py"),
        """
        import unittest
        from cart import total

        class CartTest(unittest.TestCase):
            def test_total(self):
                self.assertEqual(total([1, 2]), 3)
        """);
    Machine.write(folder.resolve("Makefile"), "test:\n\t/usr/bin/python3 -B -m unittest\n");
    git(folder, "init", "-b", "main");
    git(folder, "config", "user.name", "Test");
    git(folder, "config", "user.email", "test@example.com");
    git(folder, "remote", "add", "origin", origin);
    git(folder, "add", ".");
    git(folder, "commit", "-m", "Start");
    return folder;
  }

  static String git(Path folder, String... arguments) throws Exception {
    Process git =
        new ProcessBuilder(Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(git.getInputStream().readAllBytes(), UTF_8);
    assertThat(git.waitFor()).as(output).isZero();
    return output;
  }
}
