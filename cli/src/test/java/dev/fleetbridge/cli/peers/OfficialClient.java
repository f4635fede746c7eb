package dev.fleetbridge.cli.peers;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What the Java SDK's two unrelated clients, one for each era of MCP, have in common. */
interface OfficialClient extends AutoCloseable {
  /** The text of a tool's result. */
  record Result(String text, boolean isError) {}

  /** The revisions that the server agreed to, or in the modern era offers. */
  List<String> revisions();

  String instructions();

  List<String> toolNames();

  /** Fails unless the server answers. The modern era has discovery in place of ping. */
  void ping();

  Result call(String tool, Map<String, Object> arguments, Consumer<String> progress);

  @Override
  void close();
}
