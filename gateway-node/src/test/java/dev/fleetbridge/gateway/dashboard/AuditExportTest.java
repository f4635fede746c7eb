package dev.fleetbridge.gateway.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.protocol.Json;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AuditExportTest {
  @Test
  void no_text_starts_a_formula_a_cell_or_a_row() {
    Map.of(
            "=1+1",
            "'=1+1",
            " @SUM(A1)",
            "' @SUM(A1)",
            "a;-2",
            "a;'-2",
            "\t=1",
            "\\t=1",
            "a\",\r\nb",
            "a\"\",\\r\\nb",
            "a=b-c",
            "a=b-c")
        .forEach(
            (text, cell) ->
                assertThat(AuditExport.CSV.line(Json.object().put("detail", text)))
                    .endsWith(",\"" + cell + "\",\"\"\r\n"));
  }
}
