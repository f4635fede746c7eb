package dev.fleetbridge.policy.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.shape.Shapes;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PathRulesTest {
  private static final PathRules RULES =
      rules(
          "{\"deny\": [\"**/*.sqlite\", \"config/secrets/**\", \"/srv/private\"], \"deny_except\": [\".env.example\", \".fleetbridge-*\"]}");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/p/.env",
        "/p/.ENV.local",
        "/p/.ſsh",
        "/p/.s\u200Csh",
        "/p/a.PEM",
        "/p/id_rsa.pub",
        "/p/.cursor/mcp.json",
        "/p/snap/chromium/common/chromium",
        "/p/.var/app/com.google.Chrome/config",
        "/p/.var/app/org.chromium.Chromium/config",
        "/p/a.sqlite",
        "/p/Config/secrets",
        "/srv/private",
        "/p/.fleetbridge-trash",
        "/p/.fleetbridge-tmp-1"
      })
  void secrets_and_our_own_files_are_hidden_in_any_spelling(Path path) {
    assertThat(RULES.hides(path.getParent(), path.getFileName().toString())).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/p/.env.example",
        "/p/snap/chromium/common/Downloads",
        "/p/.envy",
        "/p/pem",
        "/p/keys.txt",
        "/p/mcp.json",
        "/p/secrets",
        "/p/srv/private",
        "/p/\u200B"
      })
  void names_that_only_look_alike_stay_visible(Path path) {
    assertThat(RULES.hides(path.getParent(), path.getFileName().toString())).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "/p/.git/hooks/pre-commit,true",
    "/p/.git/config,true",
    "/p/.git/modules/logs/config,true",
    "/p/.git/modules/vendor/logs/hooks/pre-commit,true",
    "/p/.git/modules/lib/refs/heads/config,false",
    "/p/bare.git/hooks/update,true",
    "/p/.git,true",
    "/p/.vscode/tasks.json,true",
    "/p/.BashRC,true",
    "/p/.mcp.json,true",
    "/p/.git/index,false",
    "/p/.git/refs/heads/config,false",
    "/p/src/hooks/use.js,false",
    "/p/tasks.json,false"
  })
  void files_that_run_later_are_protected(Path file, boolean expected) {
    assertThat(PathRules.protects(file, false)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"*.{a,b}", "[ab].txt", "a/**/b", "!keep", "", "../x"})
  void a_glob_that_would_silently_match_nothing_is_refused(String glob) {
    assertThatThrownBy(() -> rules("{\"deny\": [\"" + glob + "\"]}"))
        .hasMessageContaining("is not a usable glob");
  }

  @Property(seed = "1")
  void a_name_glob_agrees_with_a_regular_expression(
      @ForAll @Chars({'a', 'b', '*', '?'}) @StringLength(min = 1, max = 6) String glob,
      @ForAll @Chars({'a', 'b', '*'}) @StringLength(min = 1, max = 6) String name) {
    boolean expected = name.matches(glob.replace("?", ".").replace("*", ".*"));

    assertThat(new NameGlob(glob).matches(name)).isEqualTo(expected);
    assertThat(new GlobSet(List.of(glob.replaceAll("\\*+", "*"))).matches(Path.of("/"), name))
        .isEqualTo(expected);
  }

  private static PathRules rules(String json) {
    return new PathRules(Shapes.read(FilesystemPolicy.class, Json.parse(json.getBytes(UTF_8))));
  }
}
