package dev.fleetbridge.policy.upstream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetbridge.policy.Profile;
import dev.fleetbridge.policy.ToolFilter;
import dev.fleetbridge.policy.Verdict;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.shape.Shapes;
import dev.fleetbridge.protocol.tools.Effect;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerPolicyTest {
  private static ServerPolicy read(String keys) {
    return Shapes.read(ServerPolicy.class, Json.parse(keys.replace('\'', '"').getBytes(UTF_8)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {'url': 'https://a.invalid/mcp'}                       | allowRemote  | {'url': 'https://a.invalid/mcp', 'allowRemote': true}
      {'url': 'http://127.0.0.1.a.invalid/'}                 | allowRemote  | {'url': 'http://127.0.0.1:1/'}
      {'url': 'http://localhost@a.invalid/'}                 | no user      | {'url': 'http://[::1]/mcp'}
      {'url': 'http://localhost', 'headers': {'X-Key': 'a'}} | headerRefs   | {'url': 'http://localhost', 'headers': {'X-Team': 'a'}}
      {'command': 'a', 'url': 'http://localhost'}            | either       | {'command': 'a', 'transport': 'stdio'}
      {'command': 'a', 'env_refs': {}}                       | envRefs'?    | {'command': 'a', 'envRefs': {}}
      """)
  void a_faulty_entry_is_refused_with_the_reason(String faulty, String reason, String twin) {
    assertThatThrownBy(() -> read(faulty)).hasMessageContaining(reason);
    assertThat(Shapes.read(ServerPolicy.class, Json.tree(read(twin)))).isEqualTo(read(twin));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {}                                                        | APPROVAL
      {'trustAnnotations': true}                                | READ_ONLY
      {'readOnlyTools': ['db__query_all']}                      | READ_ONLY
      {'readOnlyTools': ['q*'], 'alwaysApproveTools': ['query.all']} | ALWAYS_APPROVE
      {'readOnlyTools': ['query.all'], 'deniedTools': ['*er*']}     | DENY
      {'readOnlyTools': ['d*']}                                 | APPROVAL
      {'allowedTools': ['*b*']}                                 | DENY
      {'deniedTools': ['query_all']}                            | DENY
      {'allowedTools': ['other']}                               | DENY
      {'allowedTools': ['query.all'], 'default': 'allow'}           | ALLOW
      """)
  void the_strictest_rule_decides_of_a_tool_that_claims_to_be_read_only(
      String rules, ToolRules.Standing standing) {
    assertThat(
            read("{'command': 'a', 'policy': " + rules + "}")
                .policy()
                .standingOf("query.all", "db__", "db__query_all", true))
        .isEqualTo(standing);
  }

  @Test
  void the_full_profile_asks_only_about_a_tool_that_is_always_approved() {
    assertThat(
            Profile.FULL.decide(
                Effect.RUNS_PROGRAMS, ToolRules.Standing.ALWAYS_APPROVE.risksOf("a"), Set.of()))
        .isInstanceOf(Verdict.NeedsApproval.class);
    assertThat(
            Profile.FULL.decide(
                Effect.RUNS_PROGRAMS, ToolRules.Standing.APPROVAL.risksOf("a"), Set.of()))
        .isInstanceOf(Verdict.Allowed.class);
  }

  @Test
  void a_star_matches_as_a_regular_expression_would() {
    var random = new Random(8);
    for (int i = 0; i < 5000; i++) {
      String pattern = word(random, "ab*");
      String name = word(random, "ab");
      assertThat(ToolFilter.names(List.of(pattern), name))
          .as("%s on %s", pattern, name)
          .isEqualTo(name.matches(pattern.replace("*", ".*")));
    }
  }

  private static String word(Random random, String letters) {
    return random
        .ints(random.nextInt(6), 0, letters.length())
        .mapToObj(i -> letters.substring(i, i + 1))
        .collect(joining());
  }
}
