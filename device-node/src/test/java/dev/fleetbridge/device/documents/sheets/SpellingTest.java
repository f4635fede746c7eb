package dev.fleetbridge.device.documents.sheets;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetbridge.protocol.tools.documents.CellArea;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class SpellingTest {
  @Property(tries = 200, seed = "1")
  void any_text_is_read_as_it_was_stored(
      @ForAll @Chars({'_', 'x', '0', 'D', '\r', '\1', '$'}) String noise) {
    String text = noise + "_x000D_" + noise;
    assertThat(Strings.decoded(Strings.encoded(text))).isEqualTo(text);
  }

  @Property(tries = 200, seed = "2")
  void copying_a_formula_moves_only_its_relative_references(
      @ForAll @IntRange(max = 1_000_000) int down, @ForAll @IntRange(max = 16_000) int across) {
    String formula =
        "LOG10(%1$s%2$d)+$A%2$d+%1$s$1+SUM(%1$s:%1$s,%2$d:%2$d)&\"A1\"&'B2 x'!$A$1&Q1!%1$s%2$d&T[A1]*1E5";
    assertThat(FormulaText.moved(formula.formatted("A", 1), down, across))
        .isEqualTo(formula.formatted(CellArea.columnName(across), down + 1));
  }

  @Test
  void newer_functions_are_marked_as_the_file_needs() {
    assertThat(FormulaText.stored("=xlookup(SUM(A1),\"IFS(\",STDEV.S(B:B),ERROR.TYPE(A1))"))
        .isEqualTo("_xlfn.XLOOKUP(SUM(A1),\"IFS(\",_xlfn.STDEV.S(B:B),ERROR.TYPE(A1))");
  }
}
