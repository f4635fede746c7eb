package dev.fleetbridge.protocol.shape;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fleetbridge.protocol.Json;
import dev.fleetbridge.protocol.Refusal;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

public class ShapesTest {
  public enum Speed {
    SLOW,
    FAST
  }

  public record Inner(@Default("on") boolean enabled) {}

  public record Sample(
      @Doc("Where.") String filePath,
      @Default("5") @Range(min = 1, max = 9) int count,
      @Nullable Long offset,
      @Default("slow") Speed speed,
      @Default("[]") List<String> tags,
      @Default("{}") Inner inner) {}

  @Test
  void fields_that_are_left_out_take_their_defaults() {
    assertThat(read("{'file_path':'a','offset':null}"))
        .isEqualTo(new Sample("a", 5, null, Speed.SLOW, List.of(), new Inner(true)));
  }

  @Test
  void values_sent_as_strings_of_json_are_read_as_their_type() {
    assertThat(
            read(
                "{'file_path':'7','count':'7','offset':2.0,'speed':'FAST','tags':'[\\'x\\']','inner':{'enabled':'false'}}"))
        .isEqualTo(new Sample("7", 7, 2L, Speed.FAST, List.of("x"), new Inner(false)));
  }

  @Test
  void every_fault_is_reported_at_once_with_the_near_name() {
    assertThatThrownBy(
            () ->
                read(
                    "{'filepath':'a','count':10,'offset':1.5,'speed':'warp','tags':[1],'inner':{'enabld':true}}"))
        .hasMessageContainingAll(
            "Unknown field 'filepath'. Did you mean 'file_path'? Valid: file_path, count,",
            "'file_path' is required",
            "'count' must be at most 9",
            "'offset' must be a whole number",
            "'speed' must be one of slow, fast",
            "'tags[0]' must be a string",
            "'inner.enabld'. Did you mean 'enabled'?");
  }

  @Test
  void a_number_too_large_for_its_type_is_refused_and_not_wrapped() {
    assertThatThrownBy(() -> read("{'file_path':'a','count':4294967301}"))
        .hasMessageContaining("'count' must be nearer to zero");
    assertThat(read("{'file_path':'a','offset':4294967301}").offset()).isEqualTo(4_294_967_301L);
  }

  @Test
  void half_a_surrogate_pair_is_refused_and_a_whole_one_is_kept() {
    assertThatThrownBy(() -> read("{'file_path':'\\ud83d'}"))
        .hasMessageContaining("lone surrogate");
    assertThat(read("{'file_path':'\\ud83d\\ude00'}").filePath()).isEqualTo("😀");
  }

  @Test
  void the_schema_follows_from_the_record() {
    JsonNode schema = Schemas.of(Shapes.of(Sample.class));

    assertThat(schema.path("required")).isEqualTo(json("['file_path']"));
    assertThat(schema.at("/properties/file_path"))
        .isEqualTo(json("{'type':'string','description':'Where.'}"));
    assertThat(schema.at("/properties/count"))
        .hasToString(json("{'type':'integer','default':5,'minimum':1,'maximum':9}").toString());
    assertThat(schema.at("/properties/speed/enum")).isEqualTo(json("['slow','fast']"));
  }

  @Property(seed = "3", tries = 300)
  void any_value_in_any_field_binds_or_is_refused_by_name(@ForAll Random random) {
    List<String> values =
        List.of(
            "1",
            "-1e400",
            "'x'",
            "''",
            "'[['",
            "true",
            "[]",
            "[null]",
            "{}",
            "{'a':1}",
            "9".repeat(30));
    List<String> fields = List.of("count", "offset", "speed", "tags", "inner");
    String field = fields.get(random.nextInt(fields.size()));
    try {
      assertThat(
              read("{'file_path':'a','%s':%s}"
                      .formatted(field, values.get(random.nextInt(values.size()))))
                  .filePath())
          .isEqualTo("a");
    } catch (Refusal refusal) {
      assertThat(refusal.problem().message()).contains("'" + field);
    }
  }

  private static Sample read(String text) {
    return Shapes.read(Sample.class, json(text));
  }

  private static JsonNode json(String text) {
    return Json.parse(text.replace('\'', '"').getBytes(UTF_8));
  }
}
