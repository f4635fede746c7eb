package dev.fleetbridge.device.search;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.device.TestDevice;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Changes a tree from outside, and compares an indexed device with one that remembers nothing. */
class IndexedSearchPropertyTest {
  private static final List<String> WORDS =
      List.of(
          "alphabet",
          "Bravado",
          "charlatan",
          "DELTA_force",
          "größer",
          "Привет",
          "foxtrot()",
          "golf-ball");
  private static final List<String> RULES = List.of("", "d0/", "f1*", "/d1/d0\n!f1", "*\n!*/\n!f2");

  @TempDir Path folder;
  @AutoClose SearchRig indexed;
  @AutoClose SearchRig plain;

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void both_always_find_the_same(long seed) throws IOException {
    var random = new Random(seed);
    indexed = new SearchRig(folder.resolve("root"), folder.resolve("one"), "");
    plain =
        new SearchRig(
            indexed.root, folder.resolve("other"), "index_megabytes: 0, max_known_entries: 0");
    int spared = 0;
    int matches = 0;
    for (int round = 0; round < 3; round++) {
      for (int i = 0; i < 40; i++) {
        save(someFile(random), random);
      }
      indexed.awaitIndex(0);
      for (int step = 0; step < 60; step++) {
        change(random);
        Function<SearchRig, TestDevice.Pending> search = someSearch(random);
        JsonNode expected = search.apply(plain).json();
        JsonNode actual = search.apply(indexed).json();

        assertThat(actual.get("matches"))
            .as("round %d, step %d", round, step)
            .isEqualTo(expected.get("matches"));
        assertThat(actual.get("files_scanned")).isEqualTo(expected.get("files_scanned"));
        spared += expected.get("files_read").asInt() - actual.get("files_read").asInt();
        matches += expected.get("total").asInt();
      }
    }
    assertThat(matches).isGreaterThan(100);
    assertThat(spared > 100).as("the index spared %d reads", spared).isEqualTo(indexed.canIndex());
  }

  private static Function<SearchRig, TestDevice.Pending> someSearch(Random random) {
    String word = pick(random, WORDS);
    String other = Pattern.quote(pick(random, WORDS));
    return switch (random.nextInt(6)) {
      case 0 -> rig -> rig.names("f*");
      case 1 -> rig -> rig.code(word, "case_sensitive", true);
      case 2 -> rig -> rig.code(word.toLowerCase(Locale.ROOT));
      case 3 -> rig -> rig.code(Pattern.quote(word) + "|^" + other, "regex", true);
      case 4 -> rig -> rig.code("(?<=" + other + " )\\w+", "regex", true);
      default -> rig -> rig.code(word, "include_ignored", true);
    };
  }

  private void change(Random random) throws IOException {
    Path file = someFile(random);
    Path target = someFile(random);
    Path outside = folder.resolve("outside" + random.nextLong());
    if (!Files.exists(file)) {
      save(file, random);
      return;
    }
    switch (random.nextInt(9)) {
      case 0 -> Files.delete(file);
      case 1 -> Files.writeString(file, pick(random, WORDS) + "\n", StandardOpenOption.APPEND);
      case 2 -> save(Files.createLink(outside, file), random);
      case 3 -> Files.move(save(outside, random), file, StandardCopyOption.ATOMIC_MOVE);
      case 4 -> Files.move(file, target, StandardCopyOption.ATOMIC_MOVE);
      case 5 -> Files.writeString(file.resolveSibling(".gitignore"), pick(random, RULES));
      case 6 -> swap(file.getParent(), target.getParent(), outside);
      case 7 -> overwriteThroughMapping(file, pick(random, WORDS));
      default -> save(file, random);
    }
  }

  /** It keeps the size and gives no notice. */
  private static void overwriteThroughMapping(Path file, String word) throws IOException {
    try (FileChannel channel =
            FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE);
        Arena arena = Arena.ofConfined()) {
      channel
          .map(FileChannel.MapMode.READ_WRITE, 0, channel.size(), arena)
          .copyFrom(MemorySegment.ofArray(word.getBytes(UTF_8)));
    }
  }

  private static void swap(Path one, Path other, Path spare) throws IOException {
    if (!one.startsWith(other) && !other.startsWith(one)) {
      Files.move(one, spare);
      Files.move(other, one);
      Files.move(spare, other);
    }
  }

  private Path someFile(Random random) throws IOException {
    Path parent = indexed.root;
    for (int depth = random.nextInt(3); depth > 0; depth--) {
      parent = parent.resolve("d" + random.nextInt(3));
    }
    return Files.createDirectories(parent).resolve("f" + random.nextInt(4));
  }

  private static Path save(Path file, Random random) throws IOException {
    String text = pick(random, WORDS) + " " + pick(random, WORDS) + "\n" + "padding\n".repeat(400);
    return Files.writeString(file, text, random.nextInt(4) == 0 ? UTF_16 : UTF_8);
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
