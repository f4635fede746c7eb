package dev.fleetbridge.policy.commands;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * One program that a command line runs.
 *
 * @param program its name in lower case, without folder or ".exe"
 * @param outputs the files that its output is redirected to
 * @param pipedFrom the program whose output it reads, or ""
 */
record Invocation(String program, List<String> arguments, List<String> outputs, String pipedFrom) {
  static String nameOf(String path) {
    String name =
        path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1)
            .toLowerCase(Locale.ROOT);
    return name.endsWith(".exe") || name.endsWith(".com")
        ? name.substring(0, name.length() - 4)
        : name;
  }

  /** The arguments that are not options. */
  List<String> operands() {
    return arguments.stream().filter(argument -> !argument.startsWith("-")).toList();
  }

  /** The first operand, such as "install", or "". */
  String verb() {
    return operands().stream().findFirst().orElse("");
  }

  boolean has(String... options) {
    return Stream.of(options).anyMatch(arguments::contains);
  }

  boolean hasIgnoringCase(String option) {
    return arguments.stream().anyMatch(option::equalsIgnoreCase);
  }

  /** Whether a short option is given, alone or in a group such as -rf. */
  boolean hasFlag(char flag) {
    return arguments.stream()
        .anyMatch(
            argument ->
                argument.startsWith("-")
                    && !argument.startsWith("--")
                    && argument.indexOf(flag) > 0);
  }

  /** What follows the argument at an index, read as a program of its own. */
  Invocation from(int index) {
    return index >= arguments.size()
        ? new Invocation("", List.of(), outputs, pipedFrom)
        : new Invocation(
            nameOf(arguments.get(index)),
            arguments.subList(index + 1, arguments.size()),
            outputs,
            pipedFrom);
  }
}
