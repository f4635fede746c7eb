package dev.fleetbridge.device.repo.symbols;

import dev.fleetbridge.device.repo.sources.FileKinds;
import dev.fleetbridge.protocol.Names;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.treesitter.TSLanguage;
import org.treesitter.TreeSitterC;
import org.treesitter.TreeSitterGo;
import org.treesitter.TreeSitterJava;
import org.treesitter.TreeSitterJavascript;
import org.treesitter.TreeSitterPython;
import org.treesitter.TreeSitterRust;
import org.treesitter.TreeSitterTsx;
import org.treesitter.TreeSitterTypescript;

/** The languages that are parsed. Naming one loads nothing. */
enum Language {
  JAVA,
  PYTHON,
  JAVASCRIPT,
  TYPESCRIPT,
  TSX,
  GO,
  RUST,
  C;

  static @Nullable Language of(String fileName) {
    return switch (FileKinds.extensionOf(fileName)) {
      case "java" -> JAVA;
      case "py", "pyi" -> PYTHON;
      case "js", "jsx", "mjs", "cjs" -> fileName.endsWith(".min.js") ? null : JAVASCRIPT;
      case "ts", "mts", "cts" -> TYPESCRIPT;
      case "tsx" -> TSX;
      case "go" -> GO;
      case "rs" -> RUST;
      case "c", "h" -> C;
      default -> null;
    };
  }

  /** Its native library must have been unpacked. */
  TSLanguage grammar() {
    return switch (this) {
      case JAVA -> new TreeSitterJava();
      case PYTHON -> new TreeSitterPython();
      case JAVASCRIPT -> new TreeSitterJavascript();
      case TYPESCRIPT -> new TreeSitterTypescript();
      case TSX -> new TreeSitterTsx();
      case GO -> new TreeSitterGo();
      case RUST -> new TreeSitterRust();
      case C -> new TreeSitterC();
    };
  }

  /**
   * The resources that say what a definition is. Of two patterns for a name, the earlier counts.
   */
  List<String> queries() {
    return switch (this) {
      case JAVASCRIPT -> List.of("javascript", "javascript-fields");
      case TYPESCRIPT, TSX -> List.of("javascript", "typescript");
      case JAVA, PYTHON, GO, RUST, C -> List.of(Names.of(this));
    };
  }
}
