package dev.fleetbridge.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.protocol.tools.Effect;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ProfileTest {
  private static final Risk NETWORK = new Risk(Risk.Kind.NETWORK, "It uses the network.");
  private static final Risk INSTALL = new Risk(Risk.Kind.INSTALL, "It installs software.");

  @Test
  void strict_reads_and_refuses_every_change() {
    assertThat(Profile.STRICT.decide(Effect.READS, List.of(), Set.of()))
        .isEqualTo(new Verdict.Allowed());
    assertThat(Profile.STRICT.decide(Effect.ADDS, List.of(), Set.of()))
        .isInstanceOfSatisfying(
            Verdict.Blocked.class,
            blocked -> assertThat(blocked.problem().message()).contains("strict"));
  }

  @Test
  void balanced_asks_until_every_kind_of_risk_is_approved() {
    List<Risk> risks = List.of(NETWORK, INSTALL);

    assertThat(Profile.BALANCED.decide(Effect.RUNS_PROGRAMS, risks, Set.of(Risk.Kind.NETWORK)))
        .isEqualTo(new Verdict.NeedsApproval(risks));
    assertThat(
            Profile.BALANCED.decide(
                Effect.RUNS_PROGRAMS, risks, Set.of(Risk.Kind.NETWORK, Risk.Kind.INSTALL)))
        .isEqualTo(new Verdict.Allowed());
  }

  @Test
  void full_does_not_ask() {
    assertThat(Profile.FULL.decide(Effect.RUNS_PROGRAMS, List.of(NETWORK), Set.of()))
        .isEqualTo(new Verdict.Allowed());
  }

  @ParameterizedTest
  @EnumSource
  void no_profile_or_approval_allows_a_catastrophe(Profile profile) {
    var catastrophe = new Risk(Risk.Kind.CATASTROPHIC, "It wipes the disk.");

    assertThat(
            profile.decide(
                Effect.RUNS_PROGRAMS, List.of(NETWORK, catastrophe), Set.of(Risk.Kind.values())))
        .isInstanceOfSatisfying(
            Verdict.Blocked.class,
            blocked -> assertThat(blocked.problem().message()).isEqualTo("It wipes the disk."));
  }

  @Test
  void the_stricter_side_wins() {
    assertThat(Profile.FULL.stricter(Profile.BALANCED)).isEqualTo(Profile.BALANCED);
    assertThat(Profile.STRICT.stricter(Profile.FULL)).isEqualTo(Profile.STRICT);
  }
}
