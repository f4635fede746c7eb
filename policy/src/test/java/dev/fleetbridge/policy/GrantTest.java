package dev.fleetbridge.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.protocol.Scope;
import dev.fleetbridge.protocol.tools.Toolset;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class GrantTest {
  private static final Grant NARROW =
      new Grant(
          Scope.DEFAULTS,
          Set.of("laptop"),
          Set.of(Toolset.SEARCH, Toolset.POLICY),
          Grant.Route.COMPUTER);

  @Test
  void a_request_can_choose_only_within_the_tokens_toolsets() {
    assertThat(NARROW.select(Set.of(Toolset.FILES, Toolset.SEARCH)))
        .containsExactly(Toolset.SEARCH);
    assertThat(Grant.DEFAULT.select(Set.of(Toolset.POLICY))).containsExactly(Toolset.POLICY);
  }

  @Test
  void with_no_choice_a_token_gets_its_own_toolsets_or_else_the_defaults() {
    assertThat(NARROW.select(Set.of())).containsExactly(Toolset.SEARCH, Toolset.POLICY);
    assertThat(Grant.DEFAULT.select(Set.of()))
        .contains(Toolset.FILES)
        .doesNotContain(Toolset.POLICY);
  }

  @Test
  void a_grant_reaches_only_the_devices_that_it_names() {
    assertThat(NARROW.selector().matches("laptop", Map.of())).isTrue();
    assertThat(NARROW.selector().matches("local", Map.of())).isFalse();
  }
}
