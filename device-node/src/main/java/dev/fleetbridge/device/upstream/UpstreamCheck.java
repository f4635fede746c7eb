package dev.fleetbridge.device.upstream;

import dev.fleetbridge.device.DeviceSettings;
import dev.fleetbridge.device.confinement.Roots;
import dev.fleetbridge.device.upstream.catalog.Catalog;
import dev.fleetbridge.device.upstream.transport.Children;
import dev.fleetbridge.device.upstream.transport.Troubles;
import dev.fleetbridge.protocol.Problem;
import dev.fleetbridge.protocol.Refusal;
import dev.fleetbridge.protocol.link.Upstream;
import dev.fleetbridge.protocol.mcp.Revisions;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * One server's health, found by really starting it.
 *
 * @param summary a sentence on what it offers, or on why it does not work
 * @param remedy empty if it works
 * @param warnings what was set aside, and what the owner should know
 */
public record UpstreamCheck(
    String name,
    boolean healthy,
    boolean required,
    String summary,
    String remedy,
    List<String> tools,
    List<String> warnings) {

  /** Checks every server that is enabled, side by side. A running device is not disturbed. */
  public static List<UpstreamCheck> all(DeviceSettings settings) throws IOException {
    List<Recipe> recipes = Recipe.allOf(settings.policy(), settings.home());
    if (recipes.isEmpty()) {
      return List.of();
    }
    Roots roots = Roots.open(settings);
    try (Children children = WritablePrograms.childrenFor(settings, roots)) {
      List<CompletableFuture<UpstreamCheck>> checks =
          recipes.stream()
              .map(
                  recipe ->
                      CompletableFuture.supplyAsync(
                          () -> of(recipe, settings, roots, children), Thread::startVirtualThread))
              .toList();
      return checks.stream().map(CompletableFuture::join).toList();
    }
  }

  private static UpstreamCheck of(
      Recipe recipe, DeviceSettings settings, Roots roots, Children children) {
    boolean required = recipe.policy().required();
    List<String> warnings = WritablePrograms.warningsAbout(recipe, roots);
    var connector = new Connector(recipe, children, roots);
    try {
      Catalog catalog =
          Catalog.of(recipe.name(), recipe.policy(), settings.policy(), connector.discover());
      Upstream offer = catalog.offer();
      String summary =
          "%d tools, %d prompts and %d resources, in the %s era."
              .formatted(
                  offer.getToolsCount(),
                  offer.getPromptsCount(),
                  offer.getResourcesCount() + offer.getTemplatesCount(),
                  connector.isModern() ? Revisions.MODERN : "initialize");
      return new UpstreamCheck(
          recipe.name(),
          true,
          required,
          summary,
          "",
          List.copyOf(catalog.tools().keySet()),
          Stream.concat(catalog.setAside().stream(), warnings.stream()).toList());
    } catch (Refusal failure) {
      Problem problem = failure.problem();
      String remedy =
          problem.remedy().equals(Troubles.remedyFor(recipe.name()))
              ? "Correct mcpServers."
                  + recipe.name()
                  + " in device.yaml, or see that the server runs by itself."
              : problem.remedy();
      return new UpstreamCheck(
          recipe.name(), false, required, problem.message(), remedy, List.of(), warnings);
    }
  }
}
