package dev.fleetbridge.device.repo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.ErrorCode;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class SymbolsTest {
  @TempDir static Path folder;
  @AutoClose private static RepoDevice device;

  @BeforeAll
  static void start() throws IOException {
    device = new RepoDevice(folder);
  }

  @Test
  void java_definitions_have_their_kind_and_owner() throws IOException {
    assertThat(
            outline(
                "Shop.java",
                """
        // class Comment {}
        class Shop<T> {
          static final int A = 1, B = 2;
          int field;
          Shop() {}
          @GetMapping("/items") String list() { return "class Text {}"; }
          enum Size { BIG }
          interface Till { void ring(); }
          record Item(int id) {}
        }"""))
        .containsExactly(
            "class Shop",
            "const Shop.A",
            "const Shop.B",
            "method Shop.Shop",
            "method Shop.list",
            "route list./items",
            "enum Shop.Size",
            "const Size.BIG",
            "interface Shop.Till",
            "method Till.ring",
            "class Shop.Item");
  }

  @Test
  void python_definitions() throws IOException {
    assertThat(
            outline(
                "shop.py",
                """
        LIMIT = 3
        class Shop:
            async def buy(self):
                local = 1
        @app.get("/items")
        def items(): pass
        """))
        .containsExactly(
            "const LIMIT", "class Shop", "method Shop.buy", "route /items", "function items");
  }

  @Test
  void javascript_and_typescript_definitions() throws IOException {
    assertThat(
            outline(
                "shop.js",
                """
        export const LIMIT = 3, add = (a, b) => a + b;
        class Shop { buy() {} sell = () => {} }
        exports.open = function () {};
        app.get('/items', list);
        cache.get('/key');
        """))
        .containsExactly(
            "const LIMIT",
            "function add",
            "class Shop",
            "method Shop.buy",
            "method Shop.sell",
            "function open",
            "route /items");
    assertThat(
            outline(
                "shop.ts",
                "interface Till { ring(): void }\ntype Id = string;\nenum Size { Big }\nnamespace Shop { export function open<T>(x: T) {} }"))
        .containsExactly(
            "interface Till",
            "method Till.ring",
            "type Id",
            "enum Size",
            "module Shop",
            "function Shop.open");
    assertThat(outline("shop.tsx", "export const Page = () => <p>function no() </p>;"))
        .containsExactly("function Page");
  }

  @Test
  void go_rust_and_c_definitions() throws IOException {
    assertThat(
            outline(
                "shop.go",
                "package shop\nconst A, B = 1, 2\ntype Shop[T any] struct{}\ntype Id int\nfunc (s *Shop[T]) Buy() {}\nfunc Open() {}"))
        .containsExactly(
            "const A", "const B", "struct Shop", "type Id", "method Shop.Buy", "function Open");
    assertThat(
            outline(
                "shop.rs",
                "struct Shop<T>(T);\ntrait Till { fn ring(&self); }\nimpl<T> Till for shop::Shop<T> { fn ring(&self) {} }\nmacro_rules! say { () => {} }"))
        .containsExactly(
            "struct Shop", "interface Till", "method Till.ring", "method Shop.ring", "macro say");
    assertThat(
            outline(
                "shop.c",
                "#define MAX 3\nstruct shop { int a; };\ntypedef int id;\nstatic char *name(struct shop *s) { return 0; }"))
        .containsExactly("macro MAX", "struct shop", "type id", "function name");
  }

  @Test
  void exact_matches_come_first_and_a_call_is_no_definition() throws IOException {
    Path project =
        device.project(
            "a.py",
            "def unload(): load()\ndef loader(): pass\ndef Load(): pass",
            "z.py",
            "class Box:\n  def load(self):\n    pass\n");

    assertThat(find(project, "name", "load"))
        .containsExactly("method Box.load", "function Load", "function loader", "function unload");
    assertThat(find(project, "name", "load", "kind", "method")).containsExactly("method Box.load");
    assertThat(device.call(project, "repo_symbols", "name", "box.LOAD").text())
        .endsWith("\nz.py:2-3 method Box.load | def load(self):");
    assertThat(device.call(project, "repo_symbols", "name", "load", "max_matches", 1).text())
        .contains("more match", "Box.load");
  }

  @Test
  void every_kind_of_change_is_seen_at_once() throws IOException {
    Path project = device.project("a.py", "def old(): pass", "b.py", "");
    assertThat(find(project, "name", "fresh")).isEmpty();
    assertThat(find(project, "name", "old")).hasSize(1);

    RepoDevice.write(
        project,
        "a.py",
        "def fresh_written(): pass",
        "draft",
        "def fresh_moved(): pass",
        "new/c.py",
        "def fresh_made(): pass");
    Files.move(project.resolve("draft"), project.resolve("b.py"), StandardCopyOption.ATOMIC_MOVE);

    assertThat(find(project, "name", "fresh"))
        .containsExactly("function fresh_written", "function fresh_moved", "function fresh_made");
    assertThat(find(project, "name", "old")).isEmpty();
  }

  @Test
  void refresh_finds_a_write_that_gave_no_notice() throws IOException {
    Path project = device.project("a.py", "def old(): pass");
    assertThat(find(project)).containsExactly("function old");

    Files.writeString(
        Files.createLink(folder.resolve("elsewhere"), project.resolve("a.py")),
        "def fresh(): pass");

    assertThat(find(project, "refresh", true)).containsExactly("function fresh");
  }

  @Test
  void encodings_and_line_ends_make_no_difference() throws IOException {
    Path project = device.project();
    String source = "# Größe, Übermaß und Ärger\ndef größe(): pass\n";
    for (Charset charset : List.of(UTF_8, StandardCharsets.UTF_16, StandardCharsets.ISO_8859_1)) {
      for (String end : List.of("\n", "\r\n", "\r")) {
        Files.writeString(project.resolve("a.py"), source.replace("\n", end), charset);

        assertThat(device.call(project, "repo_symbols", "name", "Größe").text())
            .endsWith("a.py:2-2 function größe | def größe(): pass");
      }
    }
  }

  @Test
  void ignored_hidden_and_oversized_files_are_left_out() throws IOException {
    Path project =
        device.project(
            ".gitignore",
            "dist/",
            ".git/HEAD",
            "",
            "dist/a.py",
            "def built(): pass",
            "id_rsa.py",
            "def secret(): pass",
            "a.py",
            "def shown(): pass",
            "big.py",
            "#".repeat(5 << 20));

    assertThat(device.call(project, "repo_symbols").text())
        .contains("1 definition", "shown", "1 file too large");
    assertThat(device.call(project, "repo_map").text()).endsWith(": 2 files\na.py: shown\nbig.py");
    assertThat(device.call(project, "repo_symbols", "path", "id_rsa.py").problem().code())
        .isEqualTo(ErrorCode.PATH_DENIED);
  }

  @Test
  void a_map_fits_every_budget_and_accounts_for_every_file() throws IOException {
    Path project =
        device.project("README.md", "", "src/main/java/Shop.java", "class Shop { void buy() {} }");
    var random = new Random(1);
    for (int i = 0; i < 120; i++) {
      RepoDevice.write(
          project,
          "lib/p" + random.nextInt(6) + "/q" + random.nextInt(3) + "/m" + i + ".py",
          "def f" + i + "(): pass");
    }

    for (int budget : List.of(130, 200, 400, 5000)) {
      JsonNode map = device.call(project, "repo_map", "token_budget", budget).json();
      assertThat(device.call(project, "repo_map", "token_budget", budget).text())
          .hasSizeLessThanOrEqualTo(3 * budget)
          .contains("README.md", "lib/");
      assertThat(
              map.get("files_shown").asInt()
                  + map.findValues("files_left_out").stream().mapToInt(JsonNode::asInt).sum())
          .isEqualTo(122);
    }
    assertThat(device.call(project, "repo_map", "token_budget", 5000).text())
        .contains("\nsrc/main/java/\n Shop.java: Shop buy", "m119.py: f119");
    assertThat(device.call(project, "repo_map", "depth", 1).text())
        .endsWith("\nREADME.md\nlib/ (+120)\nsrc/ (+1)");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void the_parsers_are_loaded_from_a_private_folder_of_the_home() throws IOException {
    assertThat(outline("a.go", "package a\nfunc A() {}")).hasSize(1);

    assertThat(Files.readAllLines(Path.of("/proc/self/maps")))
        .filteredOn(line -> line.contains("tree-sitter") && !line.contains(".jar"))
        .isNotEmpty()
        .allMatch(line -> line.matches(".*/state\\d+/native/lib/.*"));
    assertThat(Files.getPosixFilePermissions(device.home.resolve("native")))
        .allMatch(permission -> permission.name().startsWith("OWNER"));
  }

  private static List<String> outline(String file, String source) throws IOException {
    return find(device.project(file, source));
  }

  private static List<String> find(Path project, Object... arguments) {
    return device
        .call(project, "repo_symbols", arguments)
        .json()
        .get("symbols")
        .valueStream()
        .map(
            symbol ->
                symbol.get("kind").asText()
                    + " "
                    + (symbol.has("owner") ? symbol.get("owner").asText() + "." : "")
                    + symbol.get("name").asText())
        .toList();
  }
}
