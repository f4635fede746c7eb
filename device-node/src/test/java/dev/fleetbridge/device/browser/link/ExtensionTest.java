package dev.fleetbridge.device.browser.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.Json;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExtensionTest {
  private final List<String> sent = new ArrayList<>();
  private final Extension extension = new Extension(sent::add);

  @Test
  void as_many_messages_as_may_wait_are_all_read() {
    assertThat(requestThatIsAsked(Extension.MAX_UNREAD - 1).asText()).isEqualTo("done");
    assertThat(sent).hasSize(Extension.MAX_UNREAD).noneMatch(text -> text.contains("cancel"));
  }

  @Test
  void a_call_with_too_many_questions_waiting_is_cancelled_and_none_is_allowed() {
    assertThatThrownBy(() -> requestThatIsAsked(3 * Extension.MAX_UNREAD))
        .hasMessageContaining("OUTCOME_UNKNOWN")
        .hasMessageContaining("questions waiting");
    assertThat(sent).hasSize(2).last().asString().contains("cancel");
  }

  /** The questions and the result all arrive before the first is read. */
  private JsonNode requestThatIsAsked(int questions) {
    return extension.request(
        _ -> {
          for (int i = 0; i < questions; i++) {
            extension.receive(Json.object().put("id", 1).put("question", i));
          }
          extension.receive(Json.object().put("id", 1).put("result", "done"));
        },
        "point",
        Json.object(),
        _ -> {});
  }
}
