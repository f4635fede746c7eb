package dev.fleetbridge.device.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import dev.fleetbridge.device.TestDevice;
import dev.fleetbridge.policy.files.PathRules;
import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.link.CopyEntry;
import dev.fleetbridge.protocol.link.CopyStep;
import dev.fleetbridge.protocol.link.Piece;
import dev.fleetbridge.runtime.link.Pieces;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sources and callers that lie, give up or ask for too much. */
class UnrulyTransfersTest extends CopyEnds {
  @Test
  void only_its_caller_can_step_a_copy() throws IOException {
    put("a.txt", "a");
    String id = open("a.txt");

    assertThat(device.step(id, CopyStep.newBuilder().setFetch(0)).by("bob").problem().code())
        .isEqualTo(ErrorCode.SESSION_ENDED);
    assertThat(fetch(id, 0).getPiece().getData().toStringUtf8()).isEqualTo("a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"..", ".", "", "../escaped", "/escaped", "a/b", "a\0b"})
  void a_name_that_spells_another_place_refuses_the_copy(String name) {
    assertThat(refusalOf(listing(file(1, name))).code()).isEqualTo(ErrorCode.PATH_DENIED);
  }

  @Test
  void nothing_is_written_through_a_link_or_past_the_listing() {
    CopyEntry link = CopyEntry.newBuilder().setDepth(1).setName("x").setLinkTarget(".").build();
    Piece.Builder honest = listing(file(1, "x"));

    assertThat(refusalOf(listing(link, file(2, "y"))).message()).contains("no tree");
    assertThat(refusalOf(listing(file(0, "x"))).message()).contains("no tree");
    assertThat(refusalOf(listing(link, file(1, "x"))).code()).isEqualTo(ErrorCode.ALREADY_EXISTS);
    assertThat(refusalOf(honest.clone().setData(ByteString.copyFromUtf8("x"))).message())
        .contains("more content");
    assertThat(refusalOf(honest.setSha256("0")).message()).contains("wrong checksum");
  }

  @ParameterizedTest
  @CsvSource({
    "a, 1, true",
    "./a/b/, 1, true",
    "../a, 2, true",
    "../a, 1, false",
    "a/../b, 3, false",
    "/a, 3, false",
    ".//../a, 1, false",
    "../../a, 2, false"
  })
  void a_link_arrives_only_if_it_cannot_lead_out(String target, int depth, boolean stays) {
    assertThat(Manifest.staysInside(target, depth)).isEqualTo(stays);
  }

  @Test
  void a_cancelled_or_abandoned_copy_leaves_nothing() throws IOException {
    noise("a.bin", 2 * Pieces.DATA_BYTES);
    Piece first = piecesOf("a.bin").getFirst();
    TestDevice.Pending copy = receive("b.bin", false);
    deliver(copy, first);
    Path partial = root.resolve(PathRules.TRASH).resolve(inTrash().getFirst());

    device.call("get_call_result", "call_id", copy.id(), "cancel", true).reply();
    assertThat(copy.problem().code()).isEqualTo(ErrorCode.CANCELLED);
    assertThat(inTrash()).isEmpty();

    Files.writeString(partial, "as a killed device leaves it");
    restart("", "", Duration.ofSeconds(1));
    await().until(() -> inTrash().isEmpty());

    TestDevice.Pending abandoned = receive("b.bin", false);
    deliver(abandoned, first);
    assertThat(abandoned.problem().code()).isEqualTo(ErrorCode.TIMED_OUT);
    assertThat(inTrash()).isEmpty();
    assertThat(root.resolve("b.bin")).doesNotExist();
  }

  @Test
  void a_caller_with_too_many_copies_is_refused_and_another_is_not() throws IOException {
    put("a.txt", "a");
    for (int i = 0; i < Transfers.MAX_OPEN_PER_CALLER; i++) {
      open("a.txt");
    }

    assertThat(send("a.txt").problem().code()).isEqualTo(ErrorCode.BUSY);
    assertThat(send("a.txt").by("bob").text()).isEqualTo("Open.");
  }

  private Problem refusalOf(Piece.Builder piece) {
    TestDevice.Pending copy = receive("dst", false);
    deliver(copy, piece.build());
    assertThat(root.toFile().list()).isSubsetOf(PathRules.TRASH);
    assertThat(base.toFile().list()).containsExactlyInAnyOrder("root", "home");
    assertThat(inTrash()).isEmpty();
    return copy.problem();
  }
}
