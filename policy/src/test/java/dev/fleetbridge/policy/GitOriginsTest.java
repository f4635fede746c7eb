package dev.fleetbridge.policy;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GitOriginsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "https://example.com/Acme/shop.git", "https://user:p@ss@Example.com:443/acme/shop/",
            "git@example.com:acme/shop.git",
        "ssh://git@example.com:2222/acme/shop", "example.com:/acme/shop.git/",
            "https://example.com/acme/shop?token=secret"
      })
  void every_spelling_of_a_remote_gives_one_name_without_credentials(String remote) {
    assertThat(GitOrigins.nameOf(remote)).contains("example.com/acme/shop");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/srv/shop.git",
        "../shop",
        "file:///srv/shop.git",
        "C:\\src\\shop",
        "C:/src/shop",
        "https://example.com/",
        "https://user:pa/ss@example.com/shop"
      })
  void a_local_or_broken_remote_names_no_project(String remote) {
    assertThat(GitOrigins.nameOf(remote)).isEmpty();
  }

  @Test
  void only_the_origin_counts_however_the_config_was_saved() {
    String config =
        "\uFEFF[remote \"fork\"]\r\n\turl = git@example.com:me/shop\r\n[REMOTE \"origin\"] # ours\r\n\tpushurl = a.example:x\r\n URL=\"git@example.com:acme/shop\" ; main\r\n";

    assertThat(GitOrigins.in(config)).contains("example.com/acme/shop");
    assertThat(GitOrigins.in(config.replace("origin", "other"))).isEmpty();
  }

  @Property(tries = 200, seed = "7")
  void any_text_gives_a_well_formed_name_or_none(@ForAll String user, @ForAll String path) {
    assertThat(GitOrigins.nameOf("https://" + user + "@example.com/" + path).stream())
        .allMatch(GitOrigins.NAME.asMatchPredicate());
  }
}
