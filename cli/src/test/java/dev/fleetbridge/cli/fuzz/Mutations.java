package dev.fleetbridge.cli.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Damages valid inputs the way that typing, truncation and hostile peers do. */
final class Mutations {
  private static final List<String> SPLINTERS =
      List.of(
          "\n",
          "\r\n",
          "\r",
          "\0",
          "\\",
          "\"",
          "'",
          "`",
          "$(",
          ")",
          "{",
          "}",
          "[",
          "]",
          ",",
          "=",
          "*",
          " ",
          "\t",
          "-",
          "+",
          "@@",
          "<<",
          "&",
          "|",
          ";",
          "#",
          "%",
          "^",
          "\uFEFF",
          "\u2028",
          "\uD83D\uDE00",
          "\\ud800",
          "null",
          "-1",
          "0",
          "2147483648",
          "99999999999999999999",
          "1e999",
          "/dev/null",
          "../");

  private final Random random;
  private final List<byte[]> seeds;

  Mutations(long seed, List<byte[]> seeds) {
    this.random = new Random(seed);
    this.seeds = seeds;
  }

  byte[] next() {
    byte[] input = pick(seeds);
    for (int rounds = 1 + random.nextInt(4); rounds > 0; rounds--) {
      int from = random.nextInt(input.length + 1);
      int to =
          Math.min(
              input.length,
              from + (random.nextBoolean() ? 0 : random.nextInt(random.nextBoolean() ? 3 : 40)));
      var changed = new ByteArrayOutputStream();
      changed.write(input, 0, from);
      changed.writeBytes(replacement());
      changed.write(input, to, random.nextInt(12) == 0 ? 0 : input.length - to);
      input = changed.toByteArray();
    }
    return input;
  }

  private byte[] replacement() {
    byte[] other = pick(seeds);
    int at = random.nextInt(other.length + 1);
    return switch (random.nextInt(9)) {
      case 0 -> new byte[0];
      case 1, 2 -> new byte[] {(byte) random.nextInt()};
      case 3, 4 -> Arrays.copyOfRange(other, at, Math.min(other.length, at + random.nextInt(60)));
      case 5 -> pick(SPLINTERS).repeat(random.nextInt(30) == 0 ? 20_000 : 3).getBytes(UTF_8);
      default -> pick(SPLINTERS).getBytes(UTF_8);
    };
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
