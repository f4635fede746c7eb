package dev.fleetbridge.policy.browser;

import dev.fleetbridge.protocol.ErrorCode;
import dev.fleetbridge.protocol.Refusal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps a selector from spelling out a password, a letter at a time, through [value^=...]. */
public final class CssSelectors {
  /** An attribute test whose name is value, or is written so that it might be. */
  private static final Pattern TESTS_A_VALUE =
      Pattern.compile(
          "\\[(?!\\s*+(?!value(?![\\w-]))[\\w-]++\\s*+(?:]|[~|^$*]?=))", Pattern.CASE_INSENSITIVE);

  private CssSelectors() {}

  public static void check(@Nullable String selector) {
    if (selector != null && TESTS_A_VALUE.matcher(selector).find()) {
      throw new Refusal(
          ErrorCode.POLICY_DENIED,
          "A selector may test only plainly named attributes, and never value, which can hold a password.",
          "Find the element by its text, role, id or name.");
    }
  }
}
