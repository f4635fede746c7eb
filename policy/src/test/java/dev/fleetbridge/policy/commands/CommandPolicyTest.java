package dev.fleetbridge.policy.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetbridge.policy.Risk;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.shape.Shapes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandPolicyTest {
  @Test
  void credentials_are_stripped_and_the_rest_is_kept() {
    var environment = new HashMap<String, String>();
    Stream.of(
            "PATH",
            "PWD",
            "GIT_AUTHOR_NAME",
            "KEYMAP",
            "GH_TOKEN",
            "openai_api_key",
            "STRIPE_KEY",
            "MYSQL_PWD",
            "SSH_AUTH_SOCK",
            "FLEETBRIDGE_HOME")
        .forEach(name -> environment.put(name, "x"));
    environment.put("DATABASE_URL", "postgres://ada:pw@db/app");

    assertThat(Credentials.strip(environment, policy("{}")))
        .containsOnlyKeys("PATH", "PWD", "GIT_AUTHOR_NAME", "KEYMAP");
  }

  @Test
  void the_owner_adjusts_what_is_stripped_but_never_passes_on_the_nodes_token() {
    var policy = policy("{'strip_env':['corp'],'keep_env':['NPM_TOKEN','FLEETBRIDGE_TOKEN']}");

    assertThat(
            Credentials.strip(
                Map.of("CORP_ID", "x", "NPM_TOKEN", "x", "FLEETBRIDGE_TOKEN", "x"), policy))
        .containsOnlyKeys("NPM_TOKEN");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      app --password hunter2 -v | app --password *** -v
      app --api-key=hunter2 --port=80 | app --api-key=*** --port=80
      java -Ddb.password=hunter2 | java -Ddb.password=***
      psql postgres://ada:hunter2@db/app | psql postgres://ada:***@db/app
      curl http://h/?a=1&token=hunter2 | curl http://h/?a=1&token=***
      curl -H Authorization: Bearer hunter2 h | curl -H Authorization: Bearer *** h
      app ghp_0123456789abcdefgh | app ***
      curl -u ada:hunter2 h | curl -u ada:*** h
          mysql -h db -phunter2 app | mysql -h db -p*** app
          grep token notes.txt | grep token notes.txt
      """)
  void secrets_in_command_lines_are_masked(String line, String shown) {
    assertThat(Credentials.mask(List.of(line.split(" ", -1)))).isEqualTo(shown);
  }

  @Test
  void a_timeout_is_capped() {
    var policy = policy("{'max_timeout_seconds':200}");

    assertThat(Stream.of(null, 5, 999).map(policy::timeoutFor)).containsExactly(120, 5, 200);
  }

  @Test
  void the_network_is_asked_for_allowed_or_refused() {
    assertThat(policy("{}").risksOfNetwork())
        .extracting(Risk::kind)
        .containsExactly(Risk.Kind.NETWORK);
    assertThat(policy("{'network':'allow'}").risksOfNetwork()).isEmpty();
    assertThatThrownBy(policy("{'network':'never'}")::risksOfNetwork)
        .hasMessageContaining("POLICY_DENIED");
  }

  private static CommandPolicy policy(String json) {
    return Shapes.read(CommandPolicy.class, Json.parse(json.replace('\'', '"').getBytes(UTF_8)));
  }
}
