package dev.fleetbridge.bench.inputs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetbridge.bench.client.Call;
import dev.fleetbridge.bench.client.WrongReply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InputsTest {
  @TempDir Path folder;

  @Test
  void a_change_that_did_not_reach_the_disk_fails_its_check() throws IOException {
    var files = new ArrayList<Path>();
    var contents = new ArrayList<String>();
    Call write =
        new Changes(folder, new Texts(1).ofSize(100))
            .writes(
                (file, content, check) -> {
                  files.add(file);
                  contents.add(content);
                  return new Call("write", check);
                })
            .get();

    assertThatThrownBy(() -> write.check().verify("done")).isInstanceOf(WrongReply.class);
    Files.writeString(files.getFirst(), contents.getFirst());
    write.check().verify("done");
  }

  @Test
  void a_tail_must_be_neither_a_line_short_nor_a_line_long() throws IOException {
    LogFile log = LogFile.write(folder.resolve("log"), 1, new Texts(1));
    List<String> lines = Files.readAllLines(log.path());
    Function<Integer, String> last =
        count -> String.join("\n", lines.subList(lines.size() - count, lines.size()));

    log.isTail().verify(last.apply(100));
    assertThatThrownBy(() -> log.isTail().verify(last.apply(99))).isInstanceOf(WrongReply.class);
    assertThatThrownBy(() -> log.isTail().verify(last.apply(101))).isInstanceOf(WrongReply.class);
  }

  @Test
  void a_tree_holds_only_searchable_text_and_grows_the_same_from_the_same_seed()
      throws IOException {
    Path source = Files.createDirectory(folder.resolve("source"));
    for (String name : List.of("a.txt", "b.txt", ".gitignore", ".env", "tls.pem")) {
      Files.writeString(source.resolve(name), "text\n");
    }
    Files.write(source.resolve("latin.txt"), new byte[] {(byte) 0xe9, '\n'});
    Files.write(source.resolve("zero.bin"), new byte[] {0});
    Path copy = folder.resolve("copy");
    SourceTree tree = SourceTree.copyOf(source, copy);

    assertThat(tree.files()).containsExactly("tree/.gitignore", "tree/a.txt", "tree/b.txt");
    SourceTree grown = tree.grownTo(20, copy, new Random(5));
    assertThat(grown).isEqualTo(tree.grownTo(20, copy, new Random(5)));
    assertThat(grown.files()).hasSize(20).allMatch(file -> Files.exists(copy.resolve(file)));
  }
}
