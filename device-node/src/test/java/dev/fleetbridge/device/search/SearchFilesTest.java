package dev.fleetbridge.device.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SearchFilesTest {
  @TempDir Path folder;
  @AutoClose SearchRig rig;

  @BeforeEach
  void start() throws IOException {
    rig = new SearchRig(folder.resolve("root"), folder.resolve("home"), "");
    rig.write(".gitignore", "dist/\n");
    for (String path :
        List.of(
            "Report.md",
            "cafe\u0301.txt",
            "src/app.js",
            "src/reports/a.ts",
            "dist/app.js",
            "report.key")) {
      rig.write(path, "");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "report; Report.md src/reports",
        "*.js; src/app.js",
        "**/*.{js,ts}; src/app.js src/reports/a.ts",
        "src/*; src/app.js src/reports",
        "reports/a; src/reports/a.ts",
        "café; cafe\u0301.txt"
      })
  void a_pattern_is_a_glob_or_a_substring_in_any_case(String pattern, String expected) {
    assertThat(String.join(" ", rig.all(rig.names(pattern)))).isEqualTo(expected);
  }

  @Test
  void a_name_with_a_line_break_cannot_pose_as_two_results() throws IOException {
    rig.write("odd\nforged.txt", "needle\n");

    assertThat(rig.names("forged").text()).endsWith("\n\"odd\\nforged.txt\"");
    assertThat(rig.code("needle").text()).endsWith("\n\"odd\\nforged.txt\":1:needle");
  }

  @Test
  void the_options_narrow_or_widen_it() {
    assertThat(rig.all(rig.names("report", "file_pattern", "*"))).containsExactly("Report.md");
    assertThat(rig.all(rig.names("report", "case_sensitive", true))).containsExactly("src/reports");
    assertThat(rig.all(rig.names("^a\\.", "regex", true))).containsExactly("src/reports/a.ts");
    assertThat(rig.all(rig.names("*.js", "include_ignored", true)))
        .containsExactly("dist/app.js", "src/app.js");
  }

  @Test
  void a_link_is_reported_and_not_followed() throws IOException {
    Files.createSymbolicLink(rig.root.resolve("app-link"), Path.of("src"));

    assertThat(rig.names("app").json().get("matches").findValuesAsText("type"))
        .containsExactly("symlink", "file");
  }

  @Test
  void a_malformed_or_exploding_glob_is_refused() {
    assertThat(rig.names("[a").problem().message()).contains("never closed");
    assertThat(rig.names("*" + "{a,b}".repeat(40)).problem().message()).contains("more than 256");
    assertThat(rig.all(rig.names("\\[a"))).isEmpty();
  }
}
