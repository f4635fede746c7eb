package dev.fleetbridge.device.repo;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfileAndScansTest {
  @TempDir static Path folder;
  @AutoClose private static RepoDevice device;

  @BeforeAll
  static void start() throws IOException {
    device = new RepoDevice(folder);
  }

  private static final String SCRIPTS =
      "{\"scripts\": {\"test\": \"jest\", \"lint\": \"eslint .\"}, \"dependencies\": {\"react\": \"19\"}}";

  @Test
  void each_build_tool_gives_its_commands() throws IOException {
    assertThat(commands("pom.xml", "spotless-maven-plugin"))
        .containsExactly("mvn -B test", "mvn -B -DskipTests package", "mvn -B spotless:check");
    assertThat(commands("build.gradle.kts", "", "gradlew", ""))
        .startsWith("./gradlew --console=plain test");
    assertThat(commands("package.json", "\uFEFF" + SCRIPTS))
        .containsExactly("npm run test", "npm run lint");
    assertThat(commands("package.json", SCRIPTS, "pnpm-lock.yaml", "")).startsWith("pnpm run test");
    assertThat(commands("package.json", SCRIPTS, "yarn.lock", "")).startsWith("yarn run test");
    assertThat(commands("go.mod", ""))
        .containsExactly("go test ./...", "go build ./...", "go vet ./...");
    assertThat(commands("Cargo.toml", "[workspace]")).startsWith("cargo test --workspace");
    assertThat(commands("pyproject.toml", "[tool.ruff]", ".venv/x", ""))
        .containsExactly(".venv/bin/python -m pytest", ".venv/bin/python -m ruff check .");
    assertThat(commands("requirements.txt", "", "tests/test_a.py", "TestCase"))
        .containsExactly("python3 -m unittest discover -s tests");
    assertThat(commands("Makefile", "lint := no\r\napp: a.c\r\ncheck: app\r\n"))
        .containsExactly("make check", "make");
    assertThat(commands("notes.txt", "")).isEmpty();
  }

  @Test
  void a_subfolder_gets_the_profile_of_the_project_around_it() throws IOException {
    Path project =
        device.project(
            "package.json", SCRIPTS, "README.md", "", "src/a.ts", "", "src/b.ts", "", "x.py", "");

    assertThat(device.call(project, "project_profile", "path", "src").text())
        .contains(
            project + ": npm",
            "languages: TypeScript 2, Python 1",
            "frameworks: jest, react",
            "important files: README.md, package.json");
  }

  @Test
  void the_profile_file_overrides_commands_and_its_faults_are_named() throws IOException {
    assertThat(
            commands(
                "go.mod", "", ".fleetbridge.json", "{\"test\": \"make check\", \"lint\": \"\"}"))
        .containsExactly("make check", "go build ./...");

    Problem misspelt =
        device
            .call(device.project(".fleetbridge.json", "{\"tests\": \"x\"}"), "project_profile")
            .problem();
    assertThat(misspelt.code()).isEqualTo(ErrorCode.INVALID_CONFIG);
    assertThat(misspelt.message()).contains(".fleetbridge.json", "'test'");
  }

  @Test
  void with_commands_off_only_reading_tools_are_offered() {
    assertThat(device.node().capabilities().offeredTools())
        .contains("git", "git_status", "repo_map")
        .doesNotContain("run_tests", "run_commands", "codegraph_explore");
  }

  @Test
  void secrets_are_found_by_file_and_line_and_never_shown() throws IOException {
    String secret = "Zq8" + "x7Lm".repeat(6);
    List<String> lines =
        List.of(
            "token: ghp_" + secret,
            "db = 'postgres://app:" + secret + "@db/app'",
            "final String password = \"" + secret + "\"; // TODO rotate",
            "API_KEY=" + secret,
            "x".repeat(5000) + " const secret: string = '" + secret + "'; eval(code)",
            "-----BEGIN RSA PRIVATE KEY-----\\n" + secret);
    Path project =
        device.project(
            ".github/ci.yml", "first\r\n" + String.join("\r\n", lines), ".env", "TOKEN=" + secret);

    String found = device.call(project, "security_scan").text();

    assertThat(found)
        .contains(
            "7 findings in 1 file",
            "P1 token .github/ci.yml:2",
            "P1 url-password .github/ci.yml:3",
            "P1 credential .github/ci.yml:4",
            "ci.yml:5",
            "ci.yml:6",
            "P1 private-key .github/ci.yml:7",
            "P2 eval .github/ci.yml:6")
        .doesNotContain("x7Lm");
    assertThat(device.call(project, "todo_scan").text())
        .contains("P3 todo .github/ci.yml:4", "rotate")
        .doesNotContain("x7Lm");
  }

  @Test
  void code_that_only_names_a_secret_is_not_reported() throws IOException {
    Path project =
        device.project(
            "a.py",
            "password = os.environ['PASSWORD']\ntoken = next_token\nsecret: '${{ secrets.X }}'\nurl = 'http://host:80/a@b'\npattern.exec(text)\nTOKEN = 'API_TOKEN'\ntodo_list = []");

    assertThat(device.call(project, "security_scan").text()).startsWith("0 findings in 1 file");
    assertThat(device.call(project, "todo_scan").text()).startsWith("0 findings in 1 file");
  }

  @Test
  void a_limit_keeps_the_worst_and_counts_all() throws IOException {
    Path project = device.project("a.py", "eval(x)\n".repeat(5), "z.py", "password = 'hunter22'");

    assertThat(device.call(project, "security_scan", "limit", 1).text())
        .contains("6 findings", "1 follow", "P1 credential z.py:1")
        .doesNotContain("P2");
  }

  private static List<String> commands(String... files) throws IOException {
    return device
        .call(device.project(files), "project_profile")
        .json()
        .get("commands")
        .valueStream()
        .map(JsonNode::asText)
        .toList();
  }
}
